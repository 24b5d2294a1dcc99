//! One rank's trouble holds no other up.

use scorep_tests::project::assert_has;

use crate::{built, run};

fn all_ranks_finish(mpi: &str) {
    let project = built(&format!("mpicc.{mpi} -DWITH_MPI"));
    for (trouble, complaint, has_profile) in [
        // Rank 2 is the parent of rank 3 in every reduction.
        ("panic-in-trace 2", "rank 2: it has given up", false),
        ("panic-in-merge 3", "rank 3: it has given up", true),
        ("panic-in-merge 0", "internal error", false),
        ("full 1", "No space left", true),
    ] {
        let line = format!("SCOREP_ENABLE_TRACING=yes mpirun.{mpi} -n 4 ./program {trouble}");
        let (stdout, stderr) = run(&project, &line, 0);
        assert_eq!(stdout, "begun\nended\n", "{stderr}");
        assert_has(&stderr, complaint);
        assert_eq!(project.path("results/profile.cubex").exists(), has_profile, "{stderr}");
    }
}

#[test]
fn with_open_mpi() {
    all_ranks_finish("openmpi");
}

#[test]
fn with_mpich() {
    all_ranks_finish("mpich");
}
