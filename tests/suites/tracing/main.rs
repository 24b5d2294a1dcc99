//! Tracing as a user meets it: buffers, clocks and settings. `tests/programs` covers the records.

mod buffers;
mod clocks;

use std::path::PathBuf;
use std::process::Command;

use scorep_tests::profile::{self, Profile};
use scorep_tests::project::{Project, succeed};
use scorep_tests::trace::Trace;
use xtask::mpi::LAUNCH_ANYWHERE;

const MPIS: [&str; 2] = ["openmpi", "mpich"];

/// A scratch directory in which `build` has been run.
fn built(build: &str) -> Project {
    let project = Project::new();
    project.write("calls.c", include_str!("calls.c"));
    project.write("ring.c", include_str!("ring.c"));
    project.write("other_host.c", include_str!("other_host.c"));
    project.build(build);
    project
}

/// `line` may start with more settings.
fn traced(project: &Project, line: &str) -> Command {
    let settings = "SCOREP_ENABLE_TRACING=yes SCOREP_THROTTLE=off";
    let mut command = project.command(&format!("timeout 90 env {settings} {line}"));
    command.envs(LAUNCH_ANYWHERE);
    command
}

/// Returns the experiment directory and standard error.
fn run(project: &Project, line: &str) -> (PathBuf, String) {
    let (_, stderr) = succeed(&mut traced(project, line));
    (profile::experiment_directory(&project.path("")).unwrap(), stderr)
}

/// Runs `line` without a warning, and reads a trace that agrees with its profile.
fn trace_of(project: &Project, line: &str) -> Trace {
    let (experiment, stderr) = run(project, line);
    assert!(
        stderr.contains("profile.cubex and traces.otf2") && !stderr.contains("warning"),
        "{stderr}"
    );
    let trace = Trace::read(&experiment.join("traces.otf2")).unwrap();
    trace.compare(&Profile::read(&experiment.join("profile.cubex")).unwrap()).unwrap();
    scorep_tests::trace::check_estimate(&experiment).unwrap();
    std::fs::remove_dir_all(experiment).unwrap();
    trace
}

#[test]
fn a_trace_can_stand_alone() {
    let project = built("scorep gcc calls.c -o calls");
    let (experiment, stderr) = run(&project, "SCOREP_ENABLE_PROFILING=no ./calls 5");
    assert!(stderr.contains("traces.otf2; next: "), "{stderr}");
    assert!(!experiment.join("profile.cubex").exists());
    let manifest = std::fs::read_to_string(experiment.join("MANIFEST.md")).unwrap();
    assert!(manifest.contains("`traces.otf2`") && !manifest.contains("cubex"), "{manifest}");
    assert_eq!(Trace::read(&experiment.join("traces.otf2")).unwrap().of_kind("ENTER").count(), 6);
}

#[test]
fn the_first_ranks_settings_hold_for_the_job() {
    let project = built("scorep mpicc.mpich -DWITH_MPI calls.c -o calls");
    let untraced = "-n 1 env SCOREP_ENABLE_TRACING=no ./calls 5";
    let (experiment, _) = run(&project, &format!("mpirun.mpich -n 1 ./calls 5 : {untraced}"));
    let trace = Trace::read(&experiment.join("traces.otf2")).unwrap();
    assert!(trace.text.contains("# Events: 0, Group: \"MPI Rank 1\""), "{}", trace.text);
    assert!(trace.text.contains("MPI_COMMUNICATION_COMPLETE\nProperty value false"));
    std::fs::remove_dir_all(experiment).unwrap();

    let (experiment, _) = run(&project, &format!("mpirun.mpich {untraced} : -n 1 ./calls 5"));
    assert!(experiment.join("profile.cubex").exists() && !experiment.join("traces").exists());
}
