//! Trouble with files and directories.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use scorep_tests::profile::Profile;

use crate::{Run, STEPS, TRACED};

#[test]
fn a_full_disk_or_quota_is_reported() {
    Run::new("./program full").assert_complaints(&["No space left"]);
    Run::new("./program quota").assert_complaints(&["quota exceeded"]);
    let traced = Run::new(&format!("{TRACED} SCOREP_ENABLE_PROFILING=no ./program full"));
    traced.assert_complaints(&["the trace will lack events", "No space left"]);
}

#[test]
fn a_trace_past_the_file_size_limit_raises_no_signal() {
    for trouble in ["size", "size-blocked"] {
        let run = Run::new(&format!("{TRACED} ./program {trouble}"));
        run.assert_complaints(&["file too large"]);
        run.assert_trace_is_valid();
        assert_eq!(run.steps(), STEPS);
    }
}

#[test]
fn nor_do_the_files_of_the_start() {
    let run = Run::new("prlimit --fsize=0 ./program none");
    run.assert_complaints(&["cannot write the settings", "profile.cubex"]);
}

#[test]
fn a_removed_directory_is_made_again() {
    let run = Run::new("./program removed");
    run.assert_complaints(&["was removed during the run"]);
    assert_eq!(run.steps(), 2.0 * STEPS);

    let traced = Run::new(&format!("{TRACED} ./program removed"));
    traced.assert_complaints(&["was removed during the run", "the trace will lack events"]);
    traced.assert_trace_is_valid();
    assert_eq!(traced.steps(), 2.0 * STEPS);
}

#[test]
fn an_unwritable_directory_is_reported() {
    let run = Run::new("./program unwritable");
    fs::set_permissions(run.project.path("results"), fs::Permissions::from_mode(0o755)).unwrap();
    run.assert_complaints(&["Permission denied"]);
}

#[test]
fn descriptors_that_the_program_uses_up_or_closes_cost_nothing() {
    for (trouble, steps) in [("descriptors", STEPS), ("closing", 2.0 * STEPS)] {
        let run = Run::new(&format!("{TRACED} ./program {trouble}"));
        run.assert_complaints(&[]);
        run.assert_trace_is_valid();
        assert_eq!(run.steps(), steps);
    }
}

#[test]
fn the_hard_limit_on_descriptors_is_reported() {
    Run::new("./program descriptors-hard").assert_complaints(&["Too many open files"]);
}

#[test]
fn a_measured_child_leaves_the_named_directory_to_its_parent() {
    let run = Run::new("SCOREP_OVERWRITE_EXPERIMENT_DIRECTORY=no ./program child");
    run.assert_complaints(&[]);
    assert_eq!(run.steps(), STEPS);
    let mut entries = run.project.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let child = entries.find(|path| path.to_str().unwrap().contains("results-child-")).unwrap();
    assert_eq!(Profile::load(&child.join("profile.cubex")).unwrap().total("visits", "step"), STEPS);
}
