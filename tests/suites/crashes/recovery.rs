//! `scorep-recover`, and the tools that recover by themselves.

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has, fail, succeed};
use scorep_tests::trace::Trace;

use crate::{BUILT, Recovered, Running, built, run, wait_until};

#[test]
fn a_snapshot_shows_a_hang_and_leaves_the_job_alone() {
    let project = Project::new();
    let mut job = Running::start(&project, &mut built(&project, "faults", "hang"));
    wait_until(|| {
        project.run("scorep-recover results").contains("Master thread: main > fault, for ")
    });
    let process = &Recovered::of(&project).partial["processes"][0];
    assert_eq!(process["ending"], "unknown");
    assert!(
        process["threads"][0]["calls"][1]["since"].as_f64().unwrap()
            < process["seconds"].as_f64().unwrap()
    );

    project.write("go", "");
    assert!(job.0.wait().unwrap().success());
    assert!(
        !project.path("results/unfinished").exists()
            && !project.path("results/partial.json").exists()
    );
    assert_has(&project.run("scorep-recover results"), "is complete");
    let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
    assert_eq!(profile.total("visits", "step"), 301.0);
    Trace::read(&project.path("results/traces.otf2")).unwrap().compare(&profile).unwrap();
}

#[test]
fn other_tools_recover_by_themselves() {
    let project = Project::new();
    built(&project, "faults", "segv").output().unwrap();
    let (table, notes) = succeed(&mut project.command("scorep-score -r results"));
    assert_has(&table, "fault");
    assert_has(&notes, "partial: the program got SIGSEGV");
    built(&project, "faults", "abort").output().unwrap();
    assert_has(&project.run("otf2-print results/traces.otf2"), "\"fault\"");
}

#[test]
fn a_changed_binary_costs_only_the_lines() {
    let project = Project::new();
    project.copy_program(&BUILT.join("faults"), "app");
    run(&project, "./app segv").output().unwrap();
    let innermost =
        || Recovered::of(&project).partial["processes"][0]["threads"][0]["calls"][1].clone();
    assert!(innermost()["line"].is_u64());
    project.copy_program(&BUILT.join("plain"), "app");
    assert_has(&succeed(&mut project.command("scorep-recover results")).1, "app' has changed");
    let call = innermost();
    assert!(call["region"] == "fault" && call["line"].is_null(), "{call}");
}

#[test]
fn nothing_to_recover_is_an_error_with_its_cause() {
    let project = Project::new();
    assert_has(&fail(&mut project.command("scorep-recover results")), "cannot read 'results'");
    assert_has(&fail(&mut project.command("scorep-recover .")), "neither results nor a checkpoint");
    built(&project, "faults", "segv").output().unwrap();
    project.write("results/unfinished/0.checkpoint", "SCOREPcp");
    assert_has(&fail(&mut project.command("scorep-recover results")), "it is cut short");
}
