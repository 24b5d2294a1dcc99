//! Findings from a profile alone.

use scorep_report::FindingKind::{self, *};
use scorep_report::Report;

use crate::profile::{assert_near, report};

fn kinds(report: &Report) -> Vec<FindingKind> {
    report.findings.iter().map(|it| it.kind).collect()
}

fn gpu_run(host: f64, kernel: f64) -> Report {
    report(
        "ms",
        &[
            ("main", 1, &[0.0, 0.0]),
            ("main/pack", 10, &[host, 0.0]),
            ("main/cuCtxSynchronize", 10, &[kernel, 0.0]),
            ("main/saxpy", 10, &[0.0, kernel]),
        ],
    )
}

#[test]
fn an_idle_gpu_is_blamed_on_the_host_code() {
    let report = gpu_run(8.0, 2.0);
    assert_eq!(kinds(&report), [IdleGpu]);
    assert_eq!(
        report.findings[0].summary,
        "the GPU has no work for 8.00 s (80%), while the program spends 8.00 s on the host in pack, app.c:4"
    );
    let figures = [report.findings[0].seconds, report.split.gpu, report.split.total()];
    assert_near(&figures, &[8.0, 2.0, 10.0]);
    assert_near(&[report.efficiencies.unwrap().gpu.unwrap()], &[0.2]);
}

#[test]
fn a_busy_gpu_is_no_finding() {
    assert_eq!(kinds(&gpu_run(1.0, 9.0)), []);
}

#[test]
fn a_wait_is_tied_to_the_code_that_takes_longer() {
    let report = report(
        "m m m m",
        &[
            ("main", 1, &[5.0; 4]),
            ("main/assemble", 1, &[5.0, 1.0, 1.0, 1.0]),
            ("main/halo", 1, &[0.0; 4]),
            ("main/halo/MPI_Recv", 1, &[0.0, 4.0, 4.0, 4.0]),
        ],
    );
    assert_eq!(kinds(&report), [LateSender]);
    let finding = &report.findings[0];
    assert_eq!(
        finding.summary,
        "ranks 1-3 wait about 4.00 s (40%) in MPI_Recv from halo (defined at app.c:4), \
         probably because rank 0 spends 4.00 s longer in assemble, app.c:8"
    );
    assert_near(&[finding.seconds, finding.share], &[3.0, 0.3]);
    assert_eq!((finding.site.call_path, &finding.site.ranks[..]), (3, &[[1, 3]][..]));
    assert_eq!((finding.site.caller.as_deref(), finding.site.line), (Some("halo"), Some(4)));
    let cause = finding.cause.as_ref().unwrap();
    assert_eq!((cause.path.join("/"), &cause.caller), ("main/assemble".into(), &None));
}

#[test]
fn a_loop_that_only_polls_is_not_blamed_for_a_later_wait() {
    let rows = [
        ("main", 1, &[0.0; 3][..]),
        ("main/assemble", 1, &[10.0, 2.0, 2.0]),
        ("main/spin", 1, &[0.0, 5.0, 0.0]),
        ("main/spin/MPI_Test", 10_000_000, &[0.0, 3.0, 0.0]),
        ("main/MPI_Allreduce", 1, &[0.0, 0.0, 8.0]),
    ];
    let findings = report("m m m", &rows).findings;
    let causes: Vec<_> =
        findings.iter().map(|it| it.cause.as_ref().unwrap().path.join("/")).collect();
    assert_eq!(causes, ["main/assemble"]);
}

#[test]
fn a_loop_that_only_polls_waits_and_one_that_works_computes() {
    let run = |around: f64, polling: f64| {
        let (around, polling) = ([0.0, around], [0.0, polling]);
        let rows = [
            ("main", 1, &[0.0; 2][..]),
            ("main/assemble", 1, &[10.0, 2.0]),
            ("main/spin", 1, &around),
            ("main/spin/MPI_Test", 10_000_000, &polling),
        ];
        report("m m", &rows)
    };
    let spinning = run(5.0, 3.0);
    assert_eq!(kinds(&spinning), [LateSender]);
    let (split, stake) = (spinning.split, spinning.findings[0].seconds);
    assert_near(&[split.computation, split.mpi, stake], &[12.0, 8.0, 4.0]);
    assert!(spinning.trust.overhead_share < 0.001, "{:?}", spinning.trust);

    let working = run(7.8, 0.2);
    assert_eq!(kinds(&working), []);
    assert_near(&[working.split.computation, working.split.mpi], &[19.8, 0.2]);
}

#[test]
fn ranks_that_do_different_work_for_as_long_are_balanced() {
    let rows = [
        ("main", 1, &[1.0, 1.0][..]),
        ("main/ocean", 1, &[9.0, 0.0]),
        ("main/air", 1, &[0.0, 9.0]),
        ("main/MPI_Barrier", 1, &[0.7, 0.7]),
    ];
    assert_eq!(kinds(&report("m m", &rows)), []);
}

#[test]
fn imbalances_that_cancel_out_in_the_totals_are_found() {
    let rows = [
        ("main", 1, &[1.0, 1.0][..]),
        ("main/first", 1, &[4.0, 1.0]),
        ("main/MPI_Barrier", 1, &[0.0, 3.0]),
        ("main/second", 1, &[1.0, 4.0]),
        ("main/MPI_Allreduce", 1, &[3.0, 0.0]),
    ];
    let report = report("m m", &rows);
    assert_eq!(kinds(&report), [Imbalance, Imbalance]);
    assert_near(&[report.findings[0].seconds, report.findings[1].seconds], &[1.5, 1.5]);
}

#[test]
fn time_in_mpi_and_io_that_no_rank_causes_is_named() {
    let rows = [
        ("main", 1, &[5.0, 5.0][..]),
        ("main/MPI_Alltoall", 1, &[3.0, 3.0]),
        ("main/fwrite", 1, &[2.0, 2.0]),
    ];
    assert_eq!(kinds(&report("m m", &rows)), [Communication, Io]);
}

#[test]
fn short_parallel_regions_are_not_called_imbalanced() {
    let rows = [
        ("main", 1, &[0.01, 0.0][..]),
        ("main/!$omp parallel", 1_000_000, &[1.0, 1.0]),
        ("main/!$omp parallel/!$omp implicit barrier", 1_000_000, &[1.0, 1.0]),
    ];
    assert_eq!(kinds(&report("mw", &rows)), [ThreadOverhead]);
}

#[test]
fn a_contended_mutex_is_found() {
    let rows = [("main", 1, &[2.0, 2.0][..]), ("main/pthread_mutex_lock", 9, &[2.0, 2.0])];
    assert_eq!(kinds(&report("mp", &rows)), [LockContention]);
}

#[test]
fn a_slow_posix_thread_is_found_where_it_is_joined() {
    let run = |slowest: f64| {
        let (joining, working) = ([slowest, 0.0, 0.0], [0.0, slowest, 1.0]);
        let rows = [
            ("main", 1, &[0.0; 3][..]),
            ("main/pthread_join", 2, &joining),
            ("main/job", 1, &working),
        ];
        kinds(&report("mpp", &rows))
    };
    assert_eq!((run(9.0), run(1.0)), (vec![ThreadImbalance], vec![]));
}

#[test]
fn a_long_task_is_blamed_for_the_barrier() {
    let rows = [
        ("main", 1, &[0.0, 0.0][..]),
        ("main/!$omp parallel", 1, &[1e-6, 1e-6]),
        ("main/!$omp parallel/!$omp create task", 2, &[1e-6, 0.0]),
        ("main/!$omp parallel/!$omp implicit barrier", 1, &[0.0, 8.0]),
        ("main/TASKS", 1, &[0.0, 0.0]),
        ("main/TASKS/solve", 1, &[9.0, 1.0]),
    ];
    let report = report("mw", &rows);
    assert_eq!(kinds(&report), [ThreadImbalance]);
    assert_eq!(report.findings[0].cause.as_ref().unwrap().path, ["main", "TASKS", "solve"]);
}
