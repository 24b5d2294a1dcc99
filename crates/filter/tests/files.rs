//! Filter files as people save them, and the errors for those that cannot be used.

use std::path::Path;

use scorep_filter::{Filter, Problem, SIZE_LIMIT};

const CLEAN: &str =
    "# größe\nSCOREP_REGION_NAMES_BEGIN\n EXCLUDE a # c\n b\nSCOREP_REGION_NAMES_END\n";

fn error(text: &str) -> String {
    Filter::parse(text.as_bytes(), "my.filter").unwrap_err().to_string()
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    for bytes in [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace(' ', "\t").into_bytes(),
        CLEAN.replace(' ', "\u{a0}").into_bytes(),
        format!("\u{feff}{CLEAN}\u{feff}{CLEAN}").into_bytes(),
        CLEAN.chars().map(|latin1| latin1 as u8).collect(),
    ] {
        assert_eq!(Filter::parse(&bytes, "test").unwrap().unmatched_patterns(), ["a", "b"]);
    }
}

#[test]
fn empty_parts_are_accepted() {
    for text in ["", "SCOREP_FILE_NAMES_BEGIN", "SCOREP_FILE_NAMES_BEGIN EXCLUDE INCLUDE"] {
        assert!(!Filter::parse(text.as_bytes(), "test").unwrap().has_file_rules());
    }
}

#[test]
fn an_error_names_file_line_cause_and_remedy() {
    assert_eq!(
        error("SCOREP_REGION_NAMES_BEGIN\r\n\r\n  exclude foo\r\n"),
        "cannot use the filter file 'my.filter', line 3\n  \
         cause: 'exclude' comes before the block's first INCLUDE or EXCLUDE\n  \
         help: keywords are upper case: write EXCLUDE"
    );
    for (text, part) in [
        ("EXCLUDE foo", "'EXCLUDE' is outside any block"),
        ("scorep_file_names_begin", "write SCOREP_FILE_NAMES_BEGIN"),
        ("SCOREP_FILE_NAMES_END", "outside any block"),
        ("SCOREP_FILE_NAMES_BEGIN\nSCOREP_REGION_NAMES_BEGIN", "starts on line 1"),
        ("SCOREP_FILE_NAMES_BEGIN SCOREP_REGION_NAMES_END", "with SCOREP_FILE_NAMES_END"),
        ("SCOREP_FILE_NAMES_BEGIN EXCLUDE MANGLED", "in a block of file names"),
        ("SCOREP_REGION_NAMES_BEGIN MANGLED", "'MANGLED' comes before"),
        ("SCOREP_REGION_NAMES_BEGIN EXCLUDE a \\\r\n b", "ends with a backslash"),
        ("SCOREP_REGION_NAMES_BEGIN EXCLUDE a \\ \n b", "ends with a backslash"),
        ("S\0C\0", "UTF-16"),
    ] {
        assert!(error(text).contains(part), "{}", error(text));
    }
    assert!(error(&"x".repeat(100_000)).len() < 500);
}

#[test]
fn a_path_that_is_no_filter_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let problem = |path: &Path| Filter::load(path).unwrap_err().problem;
    assert!(matches!(problem(directory.path()), Problem::Unreadable(_)));

    let missing = Filter::load(&directory.path().join("my.filter\r")).unwrap_err().to_string();
    assert!(missing.contains("my.filter\\r'\n  cause: No such file"), "{missing}");

    let huge = directory.path().join("huge");
    std::fs::File::create(&huge).unwrap().set_len(2 * SIZE_LIMIT as u64).unwrap();
    assert!(matches!(problem(&huge), Problem::TooLarge));
}
