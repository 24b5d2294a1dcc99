//! `scalasca`, `skin`, `scan`, `square` and `otf-profiler`, as a user runs them.

mod otf_profiler;
mod scan;
mod square;

use std::process::Command;

use scorep_tests::project::{self, Project, assert_has, succeed};

/// A project with `./app.exe`, which is serial and prints 42.
fn with_app() -> Project {
    let project = Project::new();
    project.run("skin gcc app.c -o app.exe");
    project
}

fn shell(project: &Project, script: &str) -> Command {
    let bin = scorep_tests::installation().prefix.join("bin");
    let script = format!("PATH=$PWD/bin:$PATH\n{script}");
    let mut command = project::shell(&project.path(""), &bin, &script);
    command.env_remove("OMP_NUM_THREADS").env_remove("SLURM_NPROCS");
    command
}

/// Standard output and standard error of a script that must succeed.
fn run(project: &Project, script: &str) -> (String, String) {
    succeed(&mut shell(project, script))
}

/// Standard error of a script that must end with `status`.
#[track_caller]
fn ending_with(project: &Project, status: i32, script: &str) -> String {
    let output = shell(project, script).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{script}: {errors}");
    errors
}

#[test]
fn scalasca_hands_its_words_over_unchanged() {
    let project = Project::new();
    assert_eq!(project.run("scalasca -V"), "2.5\n");
    assert_has(&project.run("scalasca --show-config"), "PAPI support");
    assert_has(&project.run("scalasca -n --analyze -t 'a b'"), "/scan -t 'a b'\n");
    assert_has(&ending_with(&project, 1, "scalasca -analyzer"), "'-analyzer' is no action");

    let echo = project.run("scalasca -inst -comp=none gcc app.c -o 'my $(app)'");
    assert!(echo.starts_with("-> "));
    assert_has(&echo, "/scorep --nocompiler gcc app.c -o 'my $(app)'\n");
    run(&project, "scalasca -a './my $(app)'; scalasca -e -s scorep_my*_O_sum");
    assert_has(&project.read("scorep_my $(app)_O_sum/scorep.score"), " ALL ");
    ending_with(&project, 99, "skin -user gcc app.c");
    ending_with(&project, 1, "skin gcc missing.c");
}

#[test]
fn an_ignored_sigpipe_reaches_the_compiler() {
    let project = Project::new();
    project.script("bin/ar", "kill -PIPE $$; echo alive");
    let output = project.run("env --ignore-signal=PIPE scalasca -instrument ar");
    assert!(output.ends_with("alive\n"), "{output}");
}
