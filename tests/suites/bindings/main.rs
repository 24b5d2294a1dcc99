//! Python and Julia: their bindings, their late loading of MPI, and their use of signals.

mod julia;
mod python;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use scorep_tests::profile::Profile;
use scorep_tests::project::Project;
use scorep_tests::trace::Trace;
use scorep_tests::tree::{View, check_total};
use xtask::checkout;

/// Debian's suffix of each MPI's commands, and its library.
const MPIS: [(&str, &str); 2] = [("openmpi", "libmpi.so.40"), ("mpich", "libmpich.so.12")];

fn source(name: &str) -> PathBuf {
    checkout::root().join("tests/suites/bindings").join(name)
}

/// A project with copies of these files from the suite's folder.
fn project_with(names: &[&str]) -> Project {
    let project = Project::new();
    for path in names.iter().map(|name| source(name)) {
        fs::copy(&path, project.path(path.file_name().unwrap())).unwrap();
    }
    project
}

/// A traced run of `line` into `results`, with a time limit and no core dump.
fn traced(project: &Project, line: &str) -> Command {
    let limits = "timeout --kill-after=5 180 env --default-signal prlimit --core=0";
    let mut command = project.command(&format!("{limits} {line}"));
    command.env("SCOREP_EXPERIMENT_DIRECTORY", "results").env("SCOREP_ENABLE_TRACING", "yes");
    command.envs(xtask::mpi::LAUNCH_ANYWHERE).env("TMPDIR", project.path(""));
    command
}

/// The profile, which must agree with the trace and have these totals. The results are removed.
#[track_caller]
fn results(project: &Project, totals: &[&str]) -> Profile {
    let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
    Trace::read(&project.path("results/traces.otf2")).unwrap().compare(&profile).unwrap();
    totals.iter().for_each(|line| check_total(&profile, line).unwrap());
    fs::remove_dir_all(project.path("results")).unwrap();
    profile
}

#[track_caller]
fn assert_tree(profile: &Profile, scope: &str, tree: &str) {
    View::new(profile, scope, &[]).and_then(|view| view.check(tree)).unwrap();
}

/// Standard error must hold the closing line and nothing else.
#[track_caller]
fn assert_no_warning(messages: &str) {
    assert!(messages.starts_with("scorep: ") && messages.lines().count() == 1, "{messages}");
}
