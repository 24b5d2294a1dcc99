//! `scorep-preload-init`.

use scorep_tests::manual::examples;
use scorep_tests::project::{assert_has, assert_lacks};

use crate::{project, run, take_experiment};

#[test]
fn the_manuals_example_measures_and_cleans_up() {
    let project = project();
    run(&project, "mpicc -fopenmp hybrid.c -o app");
    assert_eq!(run(&project, &examples("scorep-run.md", "sh")[1]), "42\n");
    take_experiment(&project, &["MPI_Allreduce visits=2", "!$omp parallel @* visits=4"]);
    assert_eq!(project.path(".scorep_preload").read_dir().unwrap().count(), 0);
}

#[test]
fn a_serial_program_gets_threads_by_default_and_keeps_the_users_libraries() {
    let project = project();
    let text =
        run(&project, "gcc app.c; mkdir d; LD_PRELOAD=libm.so.6 scorep-preload-init -- a.out d");
    let value = text.lines().find_map(|line| line.trim().strip_prefix("LD_PRELOAD=")).unwrap();
    assert!(value.ends_with(".so:libm.so.6"), "{value}");
    assert_has(value, "/d/.scorep_preload/a.out.so:");
    assert_has(value, "pthread");
    assert_lacks(value, "_mpi_");
    assert!(project.path("d/.scorep_preload/a.out.clean").exists());

    let script = "LD_PRELOAD=$(scorep-preload-init --thread=none --value-only a.out d) ./a.out";
    assert_eq!(run(&project, script), "42\n");
    take_experiment(&project, &["a.out visits=1"]);
}
