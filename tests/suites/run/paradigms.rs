//! What is recorded of a plain program.

use scorep_tests::manual::examples;
use scorep_tests::profile::Profile;
use scorep_tests::project::assert_has;
use scorep_tests::trace::Trace;

use crate::{THREADS, assert_totals, project, run, take_experiment};

const REDUCTION: &str = "MPI_Allreduce visits=2 bytes_sent=16";

#[test]
fn the_manuals_example_gives_a_profile_and_a_trace() {
    let project = project();
    project.run("cp hybrid.c app.c");
    assert_has(&run(&project, &examples("scorep-run.md", "sh")[0]), "MPI_Allreduce");
    let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
    assert_totals(&profile, &[REDUCTION, "!$omp parallel @* visits=4", "pthread_create visits=2"]);
    assert_eq!(profile.locations().len(), 6);
    Trace::read(&project.path("results/traces.otf2")).unwrap().compare(&profile).unwrap();
}

#[test]
fn fortran_is_measured_behind_a_script_with_both_mpis() {
    let project = project();
    project.run("gcc -fopenmp hybrid.c -o helper");
    project.script(
        "job.sh",
        "hostname | sed s/a/b/ | sort >/dev/null\nperl -e 1\n./helper >/dev/null\n./sum\ntrue",
    );
    for mpi in ["openmpi", "mpich"] {
        let script = format!("mpifort.{mpi} sum.f90 -o sum; mpirun.{mpi} -n 2 scorep-run ./job.sh");
        assert_eq!(run(&project, &script), "42\n");
        take_experiment(&project, &[REDUCTION, "MPI_Finalize visits=2"]);
    }
}

#[test]
fn launchers_and_daemons_make_no_experiment() {
    let project = project();
    for mpi in ["openmpi", "mpich"] {
        let script = format!("mpicc.{mpi} -fopenmp hybrid.c; scorep-run mpirun.{mpi} -n 2 ./a.out");
        assert_eq!(run(&project, &script), "42\n");
        take_experiment(&project, &[REDUCTION]);
    }
    // Open MPI starts a daemon for a program that has no launcher.
    run(&project, "mpicc.openmpi -fopenmp hybrid.c; scorep-run ./a.out");
    take_experiment(&project, &["MPI_Allreduce visits=1"]);
}

#[test]
fn mpi_that_is_loaded_later_is_measured() {
    let project = project();
    project.write("ring.c", include_str!("../mpi/programs/ring.c"));
    project.write("host.c", include_str!("../mpi/programs/host.c"));
    run(&project, "mpicc.mpich -shared -fPIC ring.c -o ring.so; gcc host.c -o host");
    for command in ["./host", "bash -c './host; true'"] {
        assert_eq!(run(&project, &format!("mpirun.mpich -n 2 scorep-run {command}")), "1\n");
        take_experiment(&project, &[REDUCTION]);
    }
    run(&project, "scorep-run --with mpi ./host");
    take_experiment(&project, &["MPI_Allreduce visits=1"]);
}

#[test]
fn openmp_and_threads_need_no_compiler_and_no_temporary_directory() {
    let project = project();
    for compiler in ["gcc", "clang", "gcc -no-pie -s"] {
        project.build(&format!("{compiler} -fopenmp hybrid.c"));
        let script =
            "run=$(command -v scorep-run); PATH=/absent TMPDIR=/absent HOME=/absent $run ./a.out";
        assert_eq!(run(&project, script), "42\n");
        assert_eq!(take_experiment(&project, THREADS).locations().len(), 3, "{compiler}");
    }
    project.build("gcc -fopenmp hybrid.c");
    run(&project, "SCOREP_RUN_WITHOUT=cuda,OpenMP scorep-run ./a.out");
    take_experiment(&project, &["!$omp parallel @* visits=0", "pthread_create visits=1"]);
}

#[test]
fn instrumented_libraries_are_measured_and_filtered() {
    let project = project();
    project
        .write("none.filter", "SCOREP_REGION_NAMES_BEGIN EXCLUDE answer SCOREP_REGION_NAMES_END");
    project.write(
        "host.c",
        "#include <dlfcn.h>\nint main(void) { int (*f)(void) = \
         dlsym(dlopen(\"./libanswer.so\", RTLD_NOW), \"answer\"); return f() - 42; }",
    );
    project.build("scorep gcc -shared -fPIC lib.c -o libanswer.so");
    run(&project, "gcc main.c -L. -lanswer -Wl,-rpath,$PWD; gcc host.c -o host");
    for command in ["./a.out", "./host", "sh -c ./a.out"] {
        run(&project, &format!("scorep-run {command}"));
        take_experiment(&project, &["answer visits=1"]);
    }
    run(&project, "mkdir d; scorep-run -f none.filter -o scorep-1 sh -c 'cd d; ../a.out'");
    take_experiment(&project, &["answer visits=0"]);

    // As libpthread does before glibc 2.34, this one takes the first place among the constructors.
    run(
        &project,
        "gcc -shared -x c /dev/null -Wl,-z,initfirst -o libfirst.so
         gcc main.c -L. -lanswer -Wl,--no-as-needed -lfirst -Wl,-rpath,$PWD; scorep-run ./a.out",
    );
    take_experiment(&project, &["answer visits=1"]);
}

#[test]
fn an_instrumented_program_is_measured_once() {
    let project = project();
    project.build("scorep gcc -fopenmp -pthread hybrid.c");
    assert_eq!(run(&project, "scorep-run ./a.out"), "42\n");
    assert_totals(&take_experiment(&project, THREADS), &["main visits=1", "work visits=1"]);
}

#[test]
fn address_sanitizer_stays_the_first_library() {
    let project = project();
    run(
        &project,
        "gcc -fsanitize=address -fopenmp hybrid.c; gcc -fsanitize=address app.c -o helper",
    );
    let script = "ASAN_OPTIONS=detect_leaks=0 scorep-run sh -c './helper; ./a.out'";
    assert_eq!(run(&project, script), "42\n42\n");
    take_experiment(&project, &THREADS[..1]);
}
