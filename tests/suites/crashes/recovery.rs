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

/// Its trace fills three chunks before the fault.
const LONG_RUN: &str = "#include <signal.h>
volatile int sum;
void step(void) { sum++; }
int main(void) {
    for (int i = 0; i < 150000; i++) step();
    raise(SIGSEGV);
}";

#[test]
fn full_chunks_are_recovered_from_disk_and_from_memory() {
    let project = Project::new();
    project.write("long.c", LONG_RUN);
    project.build("scorep gcc long.c -o long");
    for memory in ["1MB", "16MB"] {
        run(&project, "./long").env("SCOREP_TOTAL_MEMORY", memory).output().unwrap();
        assert_eq!(Recovered::of(&project).profile.total("visits", "step"), 150_000.0);
    }
}

const FAULTY_TASK: &str = "#include <signal.h>
void step(int i) { if (i == 99) raise(SIGSEGV); }
int main(void) {
#pragma omp parallel num_threads(3)
#pragma omp single
    for (int i = 0; i < 100; i++) {
#pragma omp task
        step(i);
#pragma omp taskwait
    }
}";

#[test]
fn a_fault_in_an_openmp_task_keeps_every_thread() {
    let project = Project::new();
    project.write("task.c", FAULTY_TASK);
    for compiler in ["gcc", "clang"] {
        project.build(&format!("scorep {compiler} -fopenmp task.c -o task"));
        run(&project, "./task").output().unwrap();
        assert_eq!(Recovered::of(&project).profile.total("visits", "step"), 100.0, "{compiler}");
    }
}

const FAULTY_MASTER: &str = "#include <signal.h>
int main(void) {
#pragma omp parallel num_threads(3)
#pragma omp master
    raise(SIGSEGV);
}";

#[test]
fn a_fault_before_the_workers_have_started_keeps_the_whole_team() {
    let project = Project::new();
    project.write("master.c", FAULTY_MASTER);
    project.build("scorep clang -fopenmp master.c -o master");
    // On one core, the master nearly always gets there first.
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = cores.trim().split([',', '-']).next().unwrap();
    run(&project, &format!("taskset -c {core} ./master")).output().unwrap();
    assert_eq!(Recovered::of(&project).profile.definitions.locations.len(), 3);
}
