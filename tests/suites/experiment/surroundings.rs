//! Unusual ways to start a program, and limits that it runs under.

use std::process::Stdio;

use scorep_tests::profile::Profile;

use crate::{PROGRAM, Sandbox, assert_complete, entries, texts};

#[test]
fn a_program_started_through_the_loader_keeps_its_names() {
    let sandbox = Sandbox::new();
    let mut command = scorep_tests::time_limited("/lib64/ld-linux-x86-64.so.2");
    let output = command.arg(&*PROGRAM).current_dir(&sandbox.0).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let profile = sandbox.experiment().join("profile.cubex");
    assert_complete(&profile);
    assert_eq!(Profile::read(&profile).unwrap().total("visits", "program"), 1.0);
}

#[test]
fn a_message_that_nobody_reads_does_not_kill_the_program() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&[]);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut run = command.spawn().unwrap();
    drop(run.stderr.take());
    assert_eq!(run.wait().unwrap().code(), Some(0));
    assert_complete(&sandbox.experiment().join("profile.cubex"));
}

#[test]
fn a_profile_past_the_file_size_limit_does_not_kill_the_program() {
    let sandbox = Sandbox::new();
    let mut command = scorep_tests::time_limited("prlimit");
    command.arg("--fsize=8000").arg(&*PROGRAM).current_dir(&sandbox.0);
    let (status, stdout, stderr) = texts(command.output().unwrap());
    assert_eq!((status, stdout.as_str()), (Some(0), "hello\n"), "{stderr}");
    assert!(stderr.contains("scorep: error: ") && stderr.contains("too large"), "{stderr}");
    assert_eq!(entries(&sandbox.experiment()), ["MANIFEST.md", "scorep.cfg"]);
}
