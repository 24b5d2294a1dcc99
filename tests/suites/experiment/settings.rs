//! What the `SCOREP_*` variables do to a run.

use std::fs;

use scorep_tests::profile::Profile;

use crate::{Sandbox, assert_complete};

const FILTER: &str = "SCOREP_FILTERING_FILE";

#[test]
fn the_settings_of_a_typical_job_script_are_accepted_and_recorded() {
    let sandbox = Sandbox::new();
    sandbox.run(&[
        ("SCOREP_ENABLE_PROFILING", "true"),
        (FILTER, ""),
        ("SCOREP_TOTAL_MEMORY", "500MB"),
        ("SCOREP_NO_SUCH_SETTING", "1"),
    ]);
    assert_complete(&sandbox.experiment().join("profile.cubex"));

    let read = |name| fs::read_to_string(sandbox.experiment().join(name)).unwrap();
    let recorded = read("scorep.cfg");
    for expected in ["SCOREP_TOTAL_MEMORY=500M", "SCOREP_ENABLE_TRACING=false"] {
        assert!(recorded.lines().any(|line| line == expected), "no {expected} in:\n{recorded}");
    }
    let manifest = read("MANIFEST.md");
    for expected in ["profile.cubex", "SCOREP_TOTAL_MEMORY"] {
        assert!(manifest.contains(expected), "no {expected} in:\n{manifest}");
    }
}

#[test]
fn a_tiny_memory_size_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&[("SCOREP_TOTAL_MEMORY", "1k")]);
    assert_complete(&sandbox.experiment().join("profile.cubex"));
}

#[test]
fn quiet_silences_the_closing_line() {
    assert_eq!(Sandbox::new().run(&[("SCOREP_QUIET", "1")]), "");
}

#[test]
fn the_profile_and_the_machine_can_be_named() {
    let sandbox = Sandbox::new();
    sandbox.run(&[("SCOREP_PROFILING_BASE_NAME", "first"), ("SCOREP_MACHINE_NAME", "R&D <1>")]);
    let profile = Profile::read(&sandbox.experiment().join("first.cubex")).unwrap();
    assert_eq!(profile.definitions.system_nodes[0].name, "machine R&D <1>");
}

#[test]
fn every_timer_gives_a_consistent_profile() {
    for timer in ["tsc", "clock_gettime", "gettimeofday"] {
        let sandbox = Sandbox::new();
        sandbox.run(&[("SCOREP_TIMER", timer)]);
        assert_complete(&sandbox.experiment().join("profile.cubex"));
    }
}

#[test]
fn a_bad_value_stops_the_run_and_is_quoted() {
    let sandbox = Sandbox::new();
    for (name, value) in [
        ("SCOREP_TOTAL_MEMORY", "1.5G"),
        ("SCOREP_PROFILING_MAX_CALLPATH_DEPTH", "deep"),
        ("SCOREP_MPI_ENABLE_GROUPS", "p3p"),
        ("SCOREP_TIMER", "sundial"),
    ] {
        sandbox.assert_refused(&[(name, value)], &[name, value]);
    }
    assert!(sandbox.entries().is_empty());
}

#[test]
fn a_missing_filter_stops_the_run() {
    let sandbox = Sandbox::new();
    sandbox.assert_refused(&[(FILTER, "absent.filter")], &["absent.filter"]);
    assert!(sandbox.entries().is_empty());
}

#[test]
fn a_malformed_filter_stops_the_run_with_file_line_and_word() {
    let sandbox = Sandbox::new();
    let filter = "# typed in lower case\nSCOREP_REGION_NAMES_BEGIN\n  exclude greet\n";
    fs::write(sandbox.path("bad.filter"), filter).unwrap();
    sandbox.assert_refused(&[(FILTER, "bad.filter")], &["bad.filter", "line 3", "'exclude'"]);
    assert_eq!(sandbox.entries(), ["bad.filter"]);
}

#[test]
fn a_filter_saved_on_windows_works_and_is_copied_unchanged() {
    let sandbox = Sandbox::new();
    let filter =
        "\u{feff}SCOREP_REGION_NAMES_BEGIN\r\n\tEXCLUDE left\r\nSCOREP_REGION_NAMES_END\r\n";
    fs::write(sandbox.path("my.filter"), filter).unwrap();
    sandbox.run(&[(FILTER, "my.filter")]);
    let profile = Profile::read(&sandbox.experiment().join("profile.cubex")).unwrap();
    assert_eq!([profile.total("visits", "left"), profile.total("visits", "right")], [0.0, 255.0]);
    assert_eq!(fs::read_to_string(sandbox.experiment().join("scorep.filter")).unwrap(), filter);
}
