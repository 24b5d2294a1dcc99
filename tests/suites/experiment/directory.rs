//! Where a run puts its results.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use regex::Regex;

use crate::{Sandbox, assert_complete, entries};

const DIRECTORY: &str = "SCOREP_EXPERIMENT_DIRECTORY";

#[test]
fn an_unnamed_run_gets_a_time_stamp_and_says_so_in_one_line() {
    let sandbox = Sandbox::new();
    let stderr = sandbox.run(&[]);
    let [name] = &sandbox.entries()[..] else { panic!("{:?}", sandbox.entries()) };
    assert!(Regex::new(r"^scorep-\d{8}_\d{4}_\d+$").unwrap().is_match(name), "{name}");
    assert_eq!(entries(&sandbox.experiment()), ["MANIFEST.md", "profile.cubex", "scorep.cfg"]);
    assert_complete(&sandbox.experiment().join("profile.cubex"));
    assert!(stderr.lines().count() == 1 && stderr.contains(name), "{stderr}");
}

#[test]
fn runs_at_the_same_time_each_work_in_their_final_directory() {
    let sandbox = Sandbox::new();
    let start = |_| {
        let mut command = sandbox.command(&[("SCOREP_QUIET", "1")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut runs: Vec<_> = (0..4).map(start).collect();
    for run in &mut runs {
        let greeting = BufReader::new(run.stdout.as_mut().unwrap()).lines().next();
        assert_eq!(greeting.unwrap().unwrap(), "hello");
    }
    let while_running = sandbox.entries();
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }

    assert_eq!(while_running.len(), 4);
    assert_eq!(sandbox.entries(), while_running);
    for name in while_running {
        assert_complete(&sandbox.path(&name).join("profile.cubex"));
    }
}

#[test]
fn a_relative_name_is_resolved_before_the_program_changes_directory() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("elsewhere")).unwrap();
    let output = sandbox.command(&[(DIRECTORY, "run é 1")]).arg("elsewhere").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_complete(&sandbox.path("run é 1/profile.cubex"));
    assert!(entries(&sandbox.path("elsewhere")).is_empty());
}

#[test]
fn earlier_results_of_the_same_name_are_moved_aside() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("run")).unwrap();
    fs::write(sandbox.path("run/notes"), "mine").unwrap();
    sandbox.run(&[(DIRECTORY, "run")]);
    sandbox.run(&[(DIRECTORY, "run")]);

    let names = sandbox.entries();
    assert_eq!(names.len(), 3, "{names:?}");
    assert_complete(&sandbox.path("run/profile.cubex"));
    let moved = Regex::new(r"^run-\d{8}_\d{4}_\d+$").unwrap();
    assert!(names[1..].iter().all(|name| moved.is_match(name)), "{names:?}");
    assert!(names[1..].iter().any(|name| entries(&sandbox.path(name)) == ["notes"]));
}

#[test]
fn earlier_results_stop_the_run_when_overwriting_is_off() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("run")).unwrap();
    let overwrite = "SCOREP_OVERWRITE_EXPERIMENT_DIRECTORY";
    sandbox.assert_refused(&[(DIRECTORY, "run"), (overwrite, "false")], &["run'", overwrite]);
    assert_eq!(sandbox.entries(), ["run"]);
}

#[test]
fn a_name_that_cannot_be_a_directory_stops_the_run() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("file"), "mine").unwrap();
    sandbox.assert_refused(&[(DIRECTORY, "file")], &["file'", DIRECTORY]);
    sandbox.assert_refused(&[(DIRECTORY, "no/parent")], &["no/parent'", DIRECTORY]);
    assert_eq!(sandbox.entries(), ["file"]);
    assert_eq!(fs::read_to_string(sandbox.path("file")).unwrap(), "mine");
}

#[test]
fn a_run_that_records_nothing_leaves_its_settings_unless_told_not_to() {
    let sandbox = Sandbox::new();
    let off = ("SCOREP_ENABLE_PROFILING", "false");
    sandbox.run(&[off, ("SCOREP_FORCE_CFG_FILES", "false")]);
    assert!(sandbox.entries().is_empty());
    sandbox.run(&[off]);
    assert_eq!(entries(&sandbox.experiment()), ["MANIFEST.md", "scorep.cfg"]);
}
