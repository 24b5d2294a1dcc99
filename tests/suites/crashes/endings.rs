//! Each way to end: the program behaves as without us, and the results say what happened.

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has};

use crate::{Recovered, built, run};

/// Returns the project and standard error.
fn like_plain(arguments: &str) -> (Project, String) {
    let project = Project::new();
    let [plain, ours] =
        ["plain", "faults"].map(|name| built(&project, name, arguments).output().unwrap());
    let stderr = String::from_utf8_lossy(&ours.stderr).into_owned();
    assert_eq!((ours.status, ours.stdout), (plain.status, plain.stdout), "{arguments}: {stderr}");
    (project, stderr)
}

fn assert_kept(rows: &[(&str, &str)]) {
    for (arguments, place) in rows {
        let (project, stderr) = like_plain(arguments);
        assert!(
            arguments.ends_with("returning") || stderr.contains("next: scorep-recover results"),
            "{arguments}: {stderr}"
        );
        let recovered = Recovered::of(&project);
        assert_has(&recovered.said, place);
        assert_eq!(recovered.profile.total("visits", "step"), 300.0, "{arguments}");
    }
}

#[test]
fn a_fault_keeps_every_event_and_its_call_path() {
    assert_kept(&[
        ("segv", "Master thread (SIGSEGV): main > fault,"),
        ("bus", "(SIGBUS): main > fault,"),
        ("fpe", "(SIGFPE): main > fault,"),
        ("ill", "(SIGILL): main > fault,"),
        ("abort", "(SIGABRT): main > fault,"),
        ("free", "(SIGABRT): main > fault,"),
        ("throw", "(SIGABRT): main > fault,"),
        ("_exit", "(_exit): main > fault,"),
        ("quick", "(_exit): main > fault,"),
    ]);
}

#[test]
fn a_stack_overflow_does_too() {
    assert_kept(&[
        ("overflow reraising", "(SIGSEGV): main > fault > descend > "),
        ("thread", "thread 1 (SIGSEGV): overflow > descend > "),
    ]);
}

#[test]
fn a_request_to_end_keeps_every_event() {
    assert_kept(&[("term", "got SIGTERM"), ("int", "got SIGINT"), ("xcpu", "got SIGXCPU")]);
}

#[test]
fn the_programs_handler_runs_first() {
    assert_kept(&[
        ("segv reraising", "(SIGSEGV): main > fault,"),
        ("segv once", "(SIGSEGV): main > fault,"),
        ("term reraising", "(SIGTERM): main > fault,"),
        ("abort returning", "(SIGABRT): main > fault,"),
    ]);
}

#[test]
fn a_program_that_lives_on_gets_complete_results() {
    for (arguments, steps) in [
        ("segv recovering", 301),
        ("term once", 301),
        ("child", 301),
        ("last", 300),
        ("daemon", 300),
    ] {
        let (project, _) = like_plain(arguments);
        assert_has(&project.run("scorep-recover results"), "is complete");
        let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
        assert_eq!(profile.total("visits", "step"), f64::from(steps), "{arguments}");
    }
}

#[test]
fn fortran_keeps_its_handler_and_its_status() {
    let project = Project::new();
    project.write("faults.f90", include_str!("faults.f90"));
    project.build("scorep gfortran -g faults.f90 -o faults");
    let output = run(&project, "./faults").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "Program received signal SIGSEGV");
    assert_has(&output.status.to_string(), "SIGSEGV");
    assert_has(&Recovered::of(&project).said, "(SIGSEGV): faults > fault,");

    assert_eq!(run(&project, "./faults stop").output().unwrap().status.code(), Some(3));
    assert!(project.path("results/profile.cubex").exists());
    assert_has(&Recovered::of(&project).said, "(error_stop): faults > fault,");
}

fn one_rank_ends(mpi: &str) {
    let project = Project::new();
    project.write("ranks.c", include_str!("ranks.c"));
    project.build(&format!("scorep mpicc.{mpi} ranks.c -o ranks"));
    for (how, reason) in
        [("abort", "called MPI_Abort"), ("segv", "got SIGSEGV"), ("exit", "ended without")]
    {
        let mut command = run(&project, &format!("timeout 90 mpirun.{mpi} -n 2 ./ranks {how}"));
        command
            .env("SCOREP_CHECKPOINT_INTERVAL", "20ms")
            .env("OMPI_MCA_odls_base_sigkill_timeout", "0");
        let output = command.output().unwrap();
        assert!(
            !output.status.success() && (how != "abort" || output.status.code() == Some(5)),
            "{output:?}"
        );
        assert_ne!(output.status.code(), Some(scorep_tests::TIMED_OUT), "{how}: {output:?}");
        let recovered = Recovered::of(&project);
        assert_has(&recovered.said, &format!("rank 1 {reason}"));
        assert_has(&recovered.said, "): main > fault,");
        assert_eq!(recovered.partial["processes"][0]["rank"], 0);
    }
    std::fs::remove_file(project.path("results/unfinished/0.checkpoint")).unwrap();
    let recovered = Recovered::of(&project);
    assert_has(&recovered.said, "rank 0 left nothing");
    assert_eq!(recovered.partial["missing_ranks"], serde_json::json!([0]));
}

#[test]
fn one_rank_of_open_mpi_ends() {
    one_rank_ends("openmpi");
}

#[test]
fn one_rank_of_mpich_ends() {
    one_rank_ends("mpich");
}
