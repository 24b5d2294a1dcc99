//! Patterns mean what they mean to the C library's `fnmatch`, which Score-P calls.

use std::ffi::CString;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use scorep_filter::{Filter, Subject, Verdict, escape};

const PATTERN_PARTS: &[&str] = &[
    "a",
    "b",
    "ab",
    "/",
    "1",
    "-",
    "!",
    "]",
    "*",
    "*",
    "*",
    "?",
    "[",
    "[ab]",
    "[!a]",
    "[^b]",
    "[a-c]",
    "[]a]",
    "[a-]",
    r"[\]]",
    "[[:digit:]]",
    "[[.a.]]",
    r"\*",
    r"\[",
    r"\a",
];
const NAME_PARTS: &[&str] = &["a", "a", "b", "b", "c", "/", "1", ".", "-", "*", "[", "]"];
const AWKWARD_PARTS: &[&str] =
    &["INCLUDE", "a", "é", " ", "\t", "\u{a0}", "#", "\\", "*", "?", "[", "]"];

fn text(parts: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(select(parts), 1..=most).prop_map(|parts| parts.concat())
}

fn excluding(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let text = format!("SCOREP_REGION_NAMES_BEGIN EXCLUDE {pattern} SCOREP_REGION_NAMES_END");
    let filter = Filter::parse(text.as_bytes(), "test").unwrap();
    move |name| {
        filter.verdict(&Subject { name, linker_name: None, file: None }) == Verdict::Excluded
    }
}

fn fnmatch(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (CString::new(pattern).unwrap(), CString::new(name).unwrap());
    // SAFETY: both strings are terminated and outlive the call.
    unsafe { libc::fnmatch(pattern.as_ptr(), name.as_ptr(), 0) == 0 }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn matching_agrees(pattern in text(PATTERN_PARTS, 5), names in vec(text(NAME_PARTS, 5), 30)) {
        // POSIX leaves it open what a class means as the end of a range.
        prop_assume!(!pattern.contains("-[[:"));
        let excludes = excluding(&pattern);
        for name in names {
            prop_assert_eq!(excludes(&name), fnmatch(&pattern, &name), "{} on {}", pattern, name);
        }
    }

    #[test]
    fn an_escaped_name_matches_only_itself(a in text(AWKWARD_PARTS, 3), b in text(AWKWARD_PARTS, 3)) {
        let excludes = excluding(&escape(&a));
        prop_assert!(excludes(&a));
        prop_assert_eq!(excludes(&b), a == b);
    }
}
