//! `scorep --version`, `scorep-config` and `scorep-info`, as scripts and people call them.

mod config;
mod doctor;
mod info;
mod manuals;

use std::process::Command;

use scorep_tests::profile::{self, Profile};
use scorep_tests::project::{self, Project, succeed};

fn shell(project: &Project, script: &str) -> Command {
    project::shell(&project.path(""), &scorep_tests::installation().prefix.join("bin"), script)
}

/// Standard output of a script that must succeed.
fn run(project: &Project, script: &str) -> String {
    succeed(&mut shell(project, script)).0
}

/// Standard output and standard error of a script that must end with status 1.
fn fail(project: &Project, script: &str) -> (String, String) {
    let output = shell(project, script).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(1), "{script}:\n{out}{errors}");
    (out, errors)
}

fn only_profile(project: &Project) -> Profile {
    let experiment = profile::experiment_directory(&project.path("")).unwrap();
    Profile::read(&experiment.join("profile.cubex")).unwrap()
}
