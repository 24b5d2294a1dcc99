//! What cannot be measured, and how the user is told.

use scorep_tests::project::{assert_has, succeed};

use crate::{THREADS, assert_no_experiment, project, run, shell, take_experiment};

#[test]
fn each_obstacle_has_its_message_and_status() {
    let project = project();
    run(
        &project,
        "gcc app.c; gcc -static app.c -o static; gcc -static-pie app.c -o static-pie
         install -m 4755 a.out set-uid; install -m 2755 a.out set-gid
         cp a.out narrow; printf '\\1' | dd of=narrow bs=1 seek=4 conv=notrunc status=none",
    );
    for (line, status, cause) in [
        ("scorep-run ./static", 1, "statically linked"),
        ("scorep-run ./static-pie", 1, "statically linked"),
        ("scorep-run ./set-uid", 1, "set-uid"),
        ("scorep-run ./set-gid", 1, "set-gid"),
        ("scorep-run ./narrow", 1, "32-bit"),
        ("scorep-run a.out", 127, "./NAME"),
        ("scorep-run ./app.c", 126, "Permission denied"),
        ("scorep-run --mpi-groups p3p sh -c 'echo ran'", 1, "SCOREP_MPI_ENABLE_GROUPS='p3p'"),
        ("scorep-run --filter absent ./a.out", 1, "absent"),
        ("scorep-run --trase ./a.out", 2, "--trace"),
        ("scorep-run --with fortran ./a.out", 2, "openmp"),
        ("scorep-run", 2, "COMMAND"),
        ("scorep-preload-init ./static", 1, "statically linked"),
        ("scorep-preload-init --mpq ./a.out", 1, "--mpq"),
        ("scorep-preload-init ./a.out absent", 1, "absent/.scorep_preload"),
        ("scorep-preload-init --clean lib.so", 1, "not in a directory named"),
    ] {
        let output = project.command(line).output().unwrap();
        assert_has(&String::from_utf8_lossy(&output.stderr), cause);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), &b""[..]), "{line}");
    }
    assert_no_experiment(&project);
}

#[test]
fn a_static_starter_is_accepted_once_the_program_is_named() {
    let project = project();
    project
        .write("start.c", "#include <unistd.h>\nint main(int n, char **v) { execv(v[1], v + 1); }");
    run(&project, "gcc -static start.c -o start; gcc -fopenmp hybrid.c -o real");
    assert_eq!(run(&project, "scorep-run --program real ./start ./real"), "42\n");
    take_experiment(&project, THREADS);
}

#[test]
fn a_program_that_cannot_start_over_runs_unmeasured() {
    let project = project();
    project.build("gcc -fopenmp hybrid.c");
    let loader = "$(ldd a.out | grep -o '/[^ ]*/ld-linux[^ ]*')";
    for (starter, cause) in [("valgrind -q --tool=none", "Valgrind"), (loader, "dynamic loader")] {
        let script = format!("scorep-run env {starter} ./a.out");
        let (output, warning) = succeed(&mut shell(&project, &script));
        assert_eq!(output, "42\n");
        assert_has(&warning, cause);
    }
    assert_no_experiment(&project);
}
