//! `scorep-report` on real runs with one planted fault each.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use scorep_tests::project::{Project, assert_has, fail, succeed};
use serde_json::{Value, json};
use xtask::{checkout, process};

/// The directory of `ranks` and `threads`.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = checkout::fresh_directory("report").unwrap();
    for (name, compiler) in [("ranks", "mpicc.openmpi"), ("threads", "gcc")] {
        let source = checkout::root().join(format!("tests/suites/report/{name}.c"));
        let mut command = scorep_tests::command("scorep");
        command.args([compiler, "-fopenmp", "-g", "-O1"]).arg(source);
        process::read(command.arg("-o").arg(directory.join(name))).unwrap();
    }
    directory
});

/// Waiting ranks spin, which would delay another test's.
static MACHINE: Mutex<()> = Mutex::new(());

/// A project with a traced run in `results`, and what the run said.
fn measure(program: &str, fault: &str) -> (Project, String) {
    let project = Project::new();
    let launcher = if program == "ranks" { "mpirun.openmpi -n 4" } else { "" };
    let mut command = project.command(&format!("prlimit --core=0 timeout 90 {launcher}"));
    command.arg(BUILT.join(program)).arg(fault).envs(xtask::mpi::LAUNCH_ANYWHERE);
    command.env("SCOREP_EXPERIMENT_DIRECTORY", "results").env("SCOREP_ENABLE_TRACING", "true");
    let _alone = MACHINE.lock().unwrap_or_else(PoisonError::into_inner);
    let output = command.env("OMP_WAIT_POLICY", "passive").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.success(), fault != "crash", "{said}");
    (project, said)
}

/// From profile and trace, from the profile alone and from the trace alone.
fn reports(project: &Project) -> [Value; 3] {
    let report = |path| serde_json::from_str(&project.run(&format!("scorep-report --json {path}")));
    ["results", "results/profile.cubex", "results/traces.otf2"].map(|it| report(it).unwrap())
}

fn name(site: &Value) -> &str {
    site["path"].as_array().and_then(|path| path.last()?.as_str()).unwrap_or("")
}

/// Checks the first finding of each report, and returns those findings.
fn first_findings(program: &str, fault: &str, kind: &str, site: &str) -> [Value; 3] {
    reports(&measure(program, fault).0).map(|report| {
        let first = &report["findings"][0];
        assert!(
            first["kind"] == kind && name(&first["site"]).starts_with(site),
            "{:#}",
            report["findings"]
        );
        first.clone()
    })
}

#[track_caller]
fn assert_causes(findings: &[Value], function: &str, ranks: Value) {
    for finding in findings {
        let cause = &finding["cause"];
        assert_eq!((name(cause), &cause["ranks"]), (function, &ranks), "{finding:#}");
        assert!(cause["file"].as_str().unwrap().ends_with(".c") && cause["line"].is_u64());
    }
}

#[test]
fn an_imbalance_ranks_first() {
    let findings = first_findings("ranks", "imbalance", "imbalance", "MPI_Allreduce");
    assert_causes(&findings, "relax", json!([[2, 2]]));
}

#[test]
fn a_late_sender_ranks_first() {
    let findings = first_findings("ranks", "late-sender", "late_sender", "MPI_Recv");
    assert_causes(&findings, "assemble", json!([[0, 0]]));
    let summary = findings[0]["summary"].as_str().unwrap();
    for part in ["ranks 1-3 wait ", "MPI_Recv, ranks.c:23,", ", because rank 0 spends "] {
        assert_has(summary, part);
    }
    let [start, end] = [0, 1].map(|at| findings[0]["time_range"][at].as_f64().unwrap());
    assert!(end - start > 0.4, "{start} to {end}");
}

#[test]
fn a_rank_that_waits_for_its_worker_is_late_because_of_that_worker_s_code() {
    let findings = first_findings("ranks", "slow-worker", "imbalance", "MPI_Allreduce");
    assert_causes(&findings, "relax", json!([[2, 2]]));
}

#[test]
fn polling_counts_as_waiting() {
    for report in &reports(&measure("ranks", "polling").0) {
        let split = &report["ranks"][1]["split"];
        let seconds = |rank: usize| report["ranks"][rank]["split"]["computation"].as_f64().unwrap();
        assert!(seconds(1) < seconds(0) / 2.0, "{split}");
        assert_causes(&report["findings"].as_array().unwrap()[..1], "assemble", json!([[0, 0]]));
    }
}

#[test]
fn in_a_sampled_run_the_slow_rank_and_function_are_named() {
    let project = Project::new();
    project.write("sampled.c", include_str!("sampled.c"));
    project.run("mpicc.openmpi -g -O1 sampled.c -o app");
    let mut command = project.command("timeout 90 mpirun.openmpi -n 2 scorep-run --sample ./app");
    command.env("SCOREP_EXPERIMENT_DIRECTORY", "results").env("SCOREP_ENABLE_TRACING", "true");
    let alone = MACHINE.lock().unwrap_or_else(PoisonError::into_inner);
    succeed(command.envs(xtask::mpi::LAUNCH_ANYWHERE));
    drop(alone);
    for report in reports(&project) {
        let first = &report["findings"][0];
        assert_has(first["summary"].as_str().unwrap(), "because rank 1 spends ");
        // On a busy machine the ranks mostly wait for a core, which only a trace ties to their code.
        if report["run"]["trace"].is_null() && name(&first["cause"]) == "app" {
            assert_has(&report["trust"]["notes"].to_string(), "wait for a core");
        } else {
            assert_causes(std::slice::from_ref(first), "work", json!([[1, 1]]));
        }
    }
}

#[test]
fn a_serialised_pipeline_ranks_first() {
    let findings = first_findings("ranks", "pipeline", "pipeline", "MPI_Recv");
    assert_eq!(name(&findings[0]["cause"]), "sweep");
}

#[test]
fn many_tiny_messages_rank_first() {
    let (project, _) = measure("ranks", "tiny-messages");
    // The trace is large, so it is read once.
    for path in ["results", "results/profile.cubex"] {
        let text = project.run(&format!("scorep-report {path}"));
        let (_, first) = text.split_once("  1. ").unwrap();
        assert!(first.starts_with("Many tiny messages: "), "{text}");
        assert_has(first, "200,000 messages of 8 B");
        assert_has(first, "main > pass_to > MPI_Send");
    }
}

#[test]
fn a_serial_phase_ranks_first() {
    let findings = first_findings("ranks", "serial-phase", "serial_phase", "MPI_Bcast");
    assert_causes(&findings, "read_mesh", json!([[0, 0]]));
    first_findings("threads", "serial-phase", "serial_phase", "read_mesh");
}

#[test]
fn lock_contention_ranks_first() {
    let findings = first_findings("threads", "lock", "lock_contention", "!$omp critical");
    assert_causes(&findings, "insert", json!([[0, 0]]));
}

#[test]
fn an_imbalance_between_threads_ranks_first() {
    let findings = first_findings("threads", "imbalance", "thread_imbalance", "!$omp implicit");
    assert_causes(&findings, "relax", json!([[0, 0]]));
}

#[test]
fn a_balanced_program_gets_no_alarm() {
    for program in ["ranks", "threads"] {
        let (project, said) = measure(program, "balanced");
        assert_has(&said, "; next: scorep-report results\n");
        assert_has(&project.run("scorep-report"), "No findings");
        for report in reports(&project) {
            assert_eq!(report["findings"], json!([]));
            assert!(report["efficiencies"]["parallel"].as_f64().unwrap() > 0.9);
        }
    }
}

#[test]
fn a_function_that_one_rank_throttled_is_named_and_folded() {
    let (project, _) = measure("ranks", "throttled");
    let diff = project.run("scorep-report --json --diff results/traces.otf2 results");
    let diff: Value = serde_json::from_str(&diff).unwrap();
    assert_eq!(diff["folded"], json!(["bump"]));
    assert!(diff["paths"].as_array().unwrap().iter().all(|it| it["name"] != "bump"));
    for report in reports(&project) {
        assert_eq!(report["trust"]["throttled"], json!(["bump"]));
        let paths = report["call_paths"].as_array().unwrap().iter();
        let mut functions =
            paths.map(|it| &report["functions"][it["function"].as_u64().unwrap() as usize]);
        assert!(functions.all(|it| it["name"] != "bump"));
    }
}

#[test]
fn a_crashed_run_says_where_its_ranks_stood() {
    let (project, _) = measure("ranks", "crash");
    let text = project.run("scorep-report");
    assert!(text.starts_with("The run did not finish: rank 1 got SIGABRT"), "{text}");
    assert_has(&text, "rank 1, Master thread (SIGABRT): main, for ");
    for table in ["--flat", "--tree", "--mpi"] {
        assert_has(&project.run(&format!("scorep-report {table}")), "The run did not finish");
    }
    assert!(reports(&project).iter().all(|it| it["trust"]["standstill"][0]["ending"] == "SIGABRT"));
}

#[test]
fn without_an_experiment_it_says_what_to_do() {
    let project = Project::new();
    assert_has(&fail(&mut project.command("scorep-report")), "scorep-report: error: no experiment");
    assert_has(&succeed(&mut project.command("scorep-report --version")).0, "scorep-rs");
}
