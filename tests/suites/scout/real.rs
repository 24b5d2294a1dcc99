//! Waits of 200 ms that are planted in a real run. A loaded machine shortens and adds waits, so
//! only their presence is checked here, and that none is longer than its call.

use std::path::Path;

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has, succeed};
use scorep_waits::Metric;
use xtask::mpi::LAUNCH_ANYWHERE;

/// Metric, the end of the call path, and rank.
const PLANTED: &[(&str, &str, usize)] = &[
    ("mpi_latesender", "late_sender/MPI_Recv", 1),
    ("delay_latesender", "late_sender/dawdle", 0),
    ("mpi_latereceiver", "late_receiver/MPI_Ssend", 0),
    ("delay_latereceiver", "late_receiver/dawdle", 1),
    ("mpi_wait_nxn", "collectives/MPI_Allreduce", 0),
    ("mpi_latebroadcast", "collectives/MPI_Bcast", 1),
    ("mpi_nbc_wait", "collectives/MPI_Wait", 0),
    ("mpi_rma_wait_at_fence", "one_sided/MPI_Win_fence", 0),
    ("mpi_rma_early_fence", "one_sided/MPI_Win_fence", 0),
    ("mpi_rma_late_complete", "one_sided/MPI_Win_wait", 0),
    ("omp_ebarrier_wait", "!$omp parallel/!$omp barrier", 0),
    ("delay_ompbarrier", "team/!$omp parallel/dawdle", 0),
    ("omp_lock_contention_critical", "!$omp parallel/!$omp critical", 0),
    ("pthread_lock_contention_mutex_lock", "threads/pthread_mutex_lock", 0),
    ("mpi_latesender", "THREADS/holder/MPI_Wait", 1),
    ("pthread_join_wait", "threads/pthread_join", 1),
    ("critical_path", "late_sender/dawdle", 0),
    ("critical_path", "late_receiver/dawdle", 1),
];

fn run(mpi: &str, compiler: &str, arguments: &str) -> Project {
    let project = Project::new();
    let mut build = project.command(&format!("scorep mpicc.{mpi} -O1 -g -fopenmp -pthread -o app"));
    build.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("suites/scout/planted.c"));
    succeed(build.envs([("MPICH_CC", compiler), ("OMPI_CC", compiler)]));
    let mut job = project.command(&format!("timeout 90 mpirun.{mpi} -n 2 ./app {arguments}"));
    job.envs(LAUNCH_ANYWHERE).env("OMP_WAIT_POLICY", "passive").env("SCOREP_ENABLE_TRACING", "yes");
    job.envs([("SCOREP_EXPERIMENT_DIRECTORY", "run"), ("SCOREP_CHECKPOINT_INTERVAL", "1")]);
    let output = job.output().unwrap();
    assert_eq!(output.status.success(), arguments.is_empty(), "{output:?}");
    project
}

/// Without the places of OpenMP's constructs.
fn path(profile: &Profile, node: usize) -> String {
    let above = profile.definitions.call_nodes[node].parent.map(|parent| path(profile, parent));
    let name = &profile.region(node).name;
    format!("{}/{}", above.unwrap_or_default(), name.split(" @").next().unwrap())
}

fn sum(profile: &Profile, metric: &str, end: &str, rank: usize) -> f64 {
    let nodes = profile.nodes().filter(|&node| path(profile, node).ends_with(end));
    let locations =
        || profile.locations().filter(|&it| profile.definitions.locations[it].group == rank);
    nodes.flat_map(|node| locations().map(move |it| profile.value(metric, node, it))).sum()
}

fn assert_planted(profile: &Profile, planted: &[(&str, &str, usize)]) {
    let missing: Vec<_> =
        planted.iter().filter(|it| sum(profile, it.0, it.1, it.2) < 0.02).collect();
    assert!(missing.is_empty(), "{missing:?}");
    for (node, location) in
        profile.nodes().flat_map(|node| profile.locations().map(move |it| (node, it)))
    {
        let waits: f64 =
            Metric::WAITS.iter().map(|it| profile.value(it.unique_name(), node, location)).sum();
        assert!(waits <= profile.value("time", node, location) + 1e-9, "{}", path(profile, node));
    }
}

fn finds_planted_waits(mpi: &str, compiler: &str) {
    let project = run(mpi, compiler, "");
    let (summary, warnings) = succeed(&mut project.command("scout run/traces.otf2"));
    assert_eq!(warnings, "");
    assert_has(&summary, "mpi_nbc_wait");
    assert_has(&project.read("run/trace.stat"), "\nomp_lock_contention_critical ");
    let profile = Profile::read(&project.path("run/scout.cubex")).unwrap();
    assert_planted(&profile, PLANTED);

    // The runtime's own profile has the same call paths, spelt in the same way.
    let visited = |profile: &Profile| {
        let nodes = profile.nodes().filter(|&node| !path(profile, node).ends_with("THREADS"));
        let describe = |node| {
            let visits: Vec<_> =
                profile.locations().map(|it| profile.value("visits", node, it)).collect();
            let region = profile.region(node);
            format!("{} {} {} {visits:?}", path(profile, node), region.paradigm, region.role)
        };
        nodes.map(describe).collect::<std::collections::BTreeSet<_>>()
    };
    let (ours, recorded) =
        (visited(&profile), visited(&Profile::load(&project.path("run/profile.cubex")).unwrap()));
    assert_eq!(ours.symmetric_difference(&recorded).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn finds_planted_waits_with_open_mpi_and_gcc() {
    finds_planted_waits("openmpi", "gcc");
}

#[test]
fn finds_planted_waits_with_mpich_and_clang() {
    finds_planted_waits("mpich", "clang");
}

#[test]
fn analyses_a_crashed_run() {
    let project = run("openmpi", "gcc", "crash");
    let (_, warnings) = succeed(&mut project.command("scout.omp run"));
    assert_has(&warnings, "scout: warning: the trace is partial");
    assert_has(&warnings, "1 in /app/main/crash/MPI_Send on rank 0");
    assert_planted(&Profile::load(&project.path("run/scout.cubex")).unwrap(), &PLANTED[..2]);
}
