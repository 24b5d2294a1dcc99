//! `scorep-score` as a command, on the profiles of real runs.

mod large;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;
use tempfile::TempDir;
use xtask::{checkout, process};

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = checkout::fresh_directory("score").unwrap().join("program");
    let source = checkout::root().join("tests/suites/score/program.cpp");
    let mut compile = scorep_tests::command("scorep");
    process::read(compile.args(["g++", "-O2"]).arg(source).arg("-o").arg(&program)).unwrap();
    program
});

const PROFILE: &str = "run/profile.cubex";
const UNTHROTTLED: (&str, &str) = ("SCOREP_THROTTLE", "off");

/// A directory in which the program has run.
struct Run(TempDir);

impl Run {
    fn new(settings: &[(&str, &str)]) -> Self {
        let run = Self(TempDir::new().unwrap());
        run.again(settings);
        run
    }

    fn again(&self, settings: &[(&str, &str)]) {
        let mut command = scorep_tests::time_limited(&*PROGRAM);
        command.current_dir(&self.0).env("SCOREP_EXPERIMENT_DIRECTORY", "run");
        process::read(command.envs(settings.iter().copied())).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = scorep_tests::command("scorep-score");
        command.current_dir(&self.0).args(arguments);
        command
    }

    /// Gives standard output and standard error.
    fn score(&self, arguments: &[&str], status: i32) -> [String; 2] {
        let output = self.command(arguments).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{texts:?}");
        texts
    }
}

#[track_caller]
fn assert_matches(text: &str, pattern: &str) {
    assert!(
        Regex::new(&format!("(?m){pattern}")).unwrap().is_match(text),
        "no {pattern} in\n{text}"
    );
}

#[test]
fn regions_have_their_names_visits_and_sizes() {
    let run = Run::new(&[UNTHROTTLED]);
    let [table, notes] = run.score(&["-r", PROFILE], 0);
    assert_matches(&table, r"^ {9}USR +5,200,000 200,000 +\S+ +\S+ +\S+  tiny\(int\)$");
    assert!(!table.contains("throttled") && notes.is_empty(), "{table}{notes}");
    assert_eq!(run.score(&["run", "-r"], 0)[0], table);
    let [table, _] = run.score(&["-rm", "-c", "2", "-s", "name", PROFILE], 0);
    assert_matches(&table, r"^ +USR +17,000,000 200,000 .*  _Z4tinyi\n.*  _Z5solvev\n.*  main$");
}

#[test]
fn throttled_functions_are_marked_outside_the_columns() {
    let run = Run::new(&[]);
    let [table, _] = run.score(&["-r", PROFILE], 0);
    assert_matches(&table, r"^ {9}USR( +[\d,.]+){5}  tiny\(int\)$");
    assert_matches(&table, r"^throttled, at least [\d,]+ visits: tiny\(int\)$");
    assert_matches(&run.score(&[PROFILE], 0)[0], "1 function was throttled.* lower bounds");
}

#[test]
fn a_generated_filter_does_at_run_time_what_the_score_foresees() {
    let run = Run::new(&[UNTHROTTLED]);
    // A busy machine can stretch a visit beyond the default limit.
    run.score(&["-g", "timepervisit=1000", PROFILE], 0);
    let [table, _] = run.score(&["-f", "initial_scorep.filter", PROFILE], 0);
    assert_matches(&table, r"^ \+ +FLT +\S+ +200,000 ");
    assert_matches(&table, r"^ \* +ALL +93 +3 ");
    run.again(&[UNTHROTTLED, ("SCOREP_FILTERING_FILE", "initial_scorep.filter")]);
    assert_matches(&run.score(&[PROFILE], 0)[0], r"^ +ALL +93 +3 ");
}

#[test]
fn generating_loses_no_earlier_filter() {
    let run = Run::new(&[]);
    fs::write(run.path("initial_scorep.filter"), "mine").unwrap();
    let [first, second] = [(); 2].map(|()| run.score(&["-g", PROFILE], 0)[1].clone());
    let backup = |notes: &str| run.path(notes.split('\'').nth(3).unwrap());
    assert_matches(&first, r"is now 'initial_scorep.filter_\d{8}_\d{4}'");
    assert_eq!(fs::read_to_string(backup(&first)).unwrap(), "mine");
    assert_matches(&fs::read_to_string(backup(&second)).unwrap(), "^SCOREP_REGION_NAMES_BEGIN");
    run.score(&["-g", "all", PROFILE], 0);
    assert_matches(&fs::read_to_string(run.path("max_scorep.filter")).unwrap(), "MANGLED main$");
}

#[test]
fn patterns_that_match_nothing_are_named() {
    let run = Run::new(&[]);
    fs::write(run.path("f"), "\u{feff}SCOREP_REGION_NAMES_BEGIN\r\nEXCLUDE tiny* solve\r\n")
        .unwrap();
    let [table, notes] = run.score(&["-r", "-f", "f", PROFILE], 0);
    assert_matches(&table, r"^ \+ .*tiny\(int\)$");
    assert_eq!(notes, "scorep-score: note: the pattern 'solve' matched nothing\n");
}

#[test]
fn errors_name_their_cause_and_print_no_table() {
    let run = Run::new(&[]);
    fs::write(run.path("cut.cubex"), &fs::read(run.path(PROFILE)).unwrap()[..3000]).unwrap();
    fs::write(run.path("bad.filter"), "\nEXCLUDE *").unwrap();
    for (arguments, cause) in [
        (&["cut.cubex"][..], "'cut.cubex'\n  cause: the file is cut short"),
        (&["run/scorep.cfg"], "it is not a .cubex profile"),
        (&["absent.cubex"], "No such file"),
        (&["-r"], "no profile is given"),
        (&[PROFILE, "cut.cubex"], "2 profiles are given"),
        (&["-f", "bad.filter", PROFILE], "'bad.filter', line 2"),
        (&["-g", "visits=many", PROFILE], "'visits=many'"),
        (&["-s", "size", PROFILE], "the keys are maxbuffer"),
        (&["-c", "two", PROFILE], "invalid value 'two'"),
        (&["-x", PROFILE], "unexpected argument '-x'"),
    ] {
        let [table, error] = run.score(arguments, 1);
        assert!(table.is_empty() && error.starts_with("scorep-score: error: "), "{error}");
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn help_and_a_closed_pipe_are_no_errors() {
    let run = Run::new(&[]);
    for arguments in [&[][..], &["-h"]] {
        assert_matches(&run.score(arguments, 0)[0], "^Usage: scorep-score");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = run.command(&["-r", PROFILE]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
