//! `scorep-run` and `scorep-preload-init`, on programs that were built without `scorep`.

mod library_calls;
mod paradigms;
mod preload_init;
mod processes;
mod refusals;
mod rust;

use std::process::Command;

use scorep_tests::profile::{Profile, experiment_directories, experiment_directory};
use scorep_tests::project::{self, Project, succeed};
use scorep_tests::tree::check_total;

/// What one process of `hybrid.c` does besides MPI.
const THREADS: &[&str] =
    &["!$omp parallel @* visits=2", "pthread_create visits=1", "pthread_mutex_lock visits=1"];

fn project() -> Project {
    let project = Project::new();
    project.write("hybrid.c", include_str!("hybrid.c"));
    project.write("serial.c", include_str!("serial.c"));
    project.write("sum.f90", include_str!("sum.f90"));
    project
}

fn shell(project: &Project, script: &str) -> Command {
    project::shell(&project.path(""), &scorep_tests::installation().prefix.join("bin"), script)
}

/// Standard output of a script that must succeed without a warning.
#[track_caller]
fn run(project: &Project, script: &str) -> String {
    let (output, messages) = succeed(shell(project, script).env("SCOREP_QUIET", "1"));
    assert_eq!(messages, "", "{script}");
    output
}

#[track_caller]
fn assert_totals(profile: &Profile, lines: &[&str]) {
    lines.iter().for_each(|line| check_total(profile, line).unwrap());
}

/// Checks and removes the only experiment.
#[track_caller]
fn take_experiment(project: &Project, totals: &[&str]) -> Profile {
    let experiment = experiment_directory(&project.path("")).unwrap();
    let profile = Profile::load(&experiment.join("profile.cubex")).unwrap();
    assert_totals(&profile, totals);
    std::fs::remove_dir_all(experiment).unwrap();
    profile
}

#[track_caller]
fn assert_no_experiment(project: &Project) {
    let found = experiment_directories(&project.path("")).unwrap();
    assert!(found.is_empty(), "{found:?}");
}
