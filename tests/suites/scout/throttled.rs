//! A function that some ranks stop recording counts as part of its caller on all.

use std::fs;

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has, succeed};
use scorep_waits::{Metric, Options};
use xtask::mpi::LAUNCH_ANYWHERE;

use crate::made_up::{Trace, Written};

/// Both ranks do the same in `solve`, but rank 0 no longer records `tiny`. Only `extra` is uneven.
fn unevenly_throttled(filter: &str) -> Written {
    let mut trace = Trace::new(2);
    trace.on(0).enter("solve", 0).work("rare", 40, 50).leave("solve", 100).barrier(100, 120);
    trace.on(1).enter("solve", 0).enter("tiny", 10).work("rare", 40, 50).leave("tiny", 90);
    trace.leave("solve", 100).work("extra", 100, 120).barrier(120, 120).work("last", 120, 121);
    let written = trace.write();
    fs::write(written.directory.path().join("throttled.filter"), filter).unwrap();
    written
}

#[test]
fn only_what_is_uneven_is_blamed() {
    let written = unevenly_throttled(&scorep_filter::exclusion_text(["tiny", "MPI_BARRIER"]));
    let outcome = written.analyse(&Options::default());
    outcome.assert(Metric::BarrierWait, &[("MPI_BARRIER", 0, 20)]);
    outcome.assert(Metric::DelayBarrier, &[("extra", 1, 20)]);
    outcome.assert(Metric::ImbalanceImpact, &[("extra", 1, 20), ("last", 1, 1)]);
    outcome.assert(
        Metric::CriticalPath,
        &[("solve", 1, 90), ("solve/rare", 1, 10), ("extra", 1, 20), ("last", 1, 1)],
    );
    assert_has(&outcome.analysis.summary(), "count as part of their callers:\n  tiny\n");
    assert_eq!(outcome.analysis.warnings(), [""; 0]);
}

#[test]
fn a_damaged_filter_is_a_warning() {
    let outcome = unevenly_throttled("EXCLUDE tiny").analyse(&Options::default());
    outcome.assert(Metric::BarrierWait, &[("MPI_BARRIER", 0, 20)]);
    assert_has(&outcome.analysis.warnings()[0], "throttled.filter");
}

const PROGRAM: &str = "
#include <mpi.h>
volatile int sink;
void tiny(void) { sink++; }
void solve(int count) { for (int i = 0; i < count; i++) tiny(); }
int main(void) {
    int rank;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    solve(rank == 0 ? 2000000 : 100);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}";

#[test]
fn the_trace_of_a_real_run_names_the_functions_itself() {
    let project = Project::new();
    fs::write(project.path("app.c"), PROGRAM).unwrap();
    project.run("scorep mpicc.mpich -O0 -g app.c -o app");
    let mut job = project.command("timeout 90 mpirun.mpich -n 2 ./app");
    job.envs(LAUNCH_ANYWHERE).env("SCOREP_ENABLE_TRACING", "yes");
    succeed(job.env("SCOREP_EXPERIMENT_DIRECTORY", "run"));
    for beside in ["run/throttled.filter", "run/profile.cubex"] {
        fs::rename(project.path(beside), project.path(&beside[4..])).unwrap();
    }
    assert_has(&succeed(&mut project.command("scout run")).0, "callers:\n  tiny\n");
    let profile = Profile::load(&project.path("run/scout.cubex")).unwrap();
    assert_eq!(profile.total("visits", "solve"), 2.0);
    assert!(profile.nodes().all(|node| profile.region(node).name != "tiny"));
    assert!(profile.definitions.regions.iter().any(|it| it.name == "tiny" && it.is_throttled()));

    // A trace without marks goes by the profile beside it.
    let unmarked = unevenly_throttled("");
    let beside = unmarked.directory.path().join("profile.cubex");
    fs::rename(project.path("profile.cubex"), beside).unwrap();
    unmarked.analyse(&Options::default()).assert(Metric::DelayBarrier, &[("extra", 1, 20)]);
}
