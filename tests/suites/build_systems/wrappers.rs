//! `scorep-<compiler>`, its variables, and `scorep-wrapper`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use scorep_tests::project::{Project, assert_has, assert_lacks, fail, succeed};

use crate::TREE;

#[test]
fn each_wrapper_runs_the_compiler_in_its_name() {
    let project = Project::new();
    let names = "cc CC ftn gcc g++ gfortran clang clang++ flang nvcc \
        mpicc mpicxx mpic++ mpif77 mpif90 mpifort";
    for name in names.split_whitespace() {
        project.script(&format!("bin/{name}"), &format!(r#"echo {name} "$@""#));
        assert_eq!(project.run(&format!("scorep-{name} --version")), format!("{name} --version\n"));
    }
}

#[test]
fn a_wrapper_that_is_off_is_the_plain_compiler() {
    let project = Project::new();
    project.build("gcc -c app.c -o plain.o");
    for value in ["OFF", "off", "Off\r"] {
        let mut command = project.command("scorep-gcc -c app.c");
        command.env("SCOREP_WRAPPER_COMPILER_FLAGS", "-g").env("SCOREP_WRAPPER", value);
        succeed(command.env("SCOREP_WRAPPER_INSTRUMENTER_FLAGS", "'"));
        project.run("cmp app.o plain.o");
    }
    project.build("env SCOREP_WRAPPER=on scorep-gcc main.c lib.c");
    project.assert_tree("./a.out", TREE);
}

#[test]
fn variables_are_split_as_by_a_shell() {
    let project = Project::new();
    project
        .write("app.c", "#include <stdio.h>\nint main(void) { printf(\"%s%x\", A, B[0] & 255); }");
    project.write("my rules", crate::excluding("main"));
    let mut command = project.command("scorep-gcc app.c");
    let flags = OsStr::from_bytes(b"\t'-DA=\"a  $b \"' -w\n-DB=\\\"\xe9\\\"\r\n");
    command.env("SCOREP_WRAPPER_COMPILER_FLAGS", flags);
    command.env("SCOREP_WRAPPER_INSTRUMENTER_FLAGS", r#"-v --instrument-filter="my rules""#);
    assert_has(&succeed(&mut command).1, "scorep_filter_");
    assert_eq!(project.run("./a.out"), "a  $b e9");
}

#[test]
fn a_faulty_variable_is_named() {
    let project = Project::new();
    for (setting, expected) in [
        ("INSTRUMENTER_FLAGS=-O2", "in SCOREP_WRAPPER_INSTRUMENTER_FLAGS: unknown parameter '-O2'"),
        (r"COMPILER_FLAGS=-DX=\'", "cannot split SCOREP_WRAPPER_COMPILER_FLAGS=-DX='"),
    ] {
        let line = format!("env SCOREP_WRAPPER_{setting} scorep-gcc app.c");
        assert_has(&fail(&mut project.command(&line)), expected);
    }
}

#[test]
fn nested_wrappers_instrument_once() {
    let project = Project::new();
    project.script("bin/inner", r#"echo "$*" > last-call; exec gcc "$@""#);
    project.script("bin/outer", r#"exec scorep inner "$@""#);
    project.run("scorep-wrapper --create inner bin");
    project.run("scorep-wrapper --create outer bin");
    for start in [
        "scorep scorep-inner",
        "scorep scorep --thread=none inner",
        "scorep-outer",
        "env MPICH_CC=scorep-inner scorep --mpp=none mpicc.mpich",
    ] {
        project.build(&format!("{start} main.c lib.c"));
        let call = project.read("last-call");
        assert_eq!(call.matches("-fprofile").count(), 1, "{call}");
        assert_eq!(call.matches("object.o").count(), 1, "{call}");
        project.assert_tree("./a.out", TREE);
    }
}

#[test]
fn a_wrapper_may_stand_on_the_path_under_its_compilers_name() {
    let project = Project::new();
    project.run("mkdir bin");
    symlink(scorep_tests::installation().path("scorep-gcc"), project.path("bin/gcc")).unwrap();
    project.build("timeout 60 gcc main.c lib.c");
    project.assert_tree("./a.out", TREE);
}

#[test]
fn wrappers_are_made_on_request() {
    let project = Project::new();
    project.run("scorep-wrapper --create absent .");
    for (line, expected) in [
        ("./scorep-absent app.c", "cannot run the compiler 'absent'"),
        ("scorep-wrapper --create absent .", "remove it first"),
        ("scorep-wrapper --create gcc nowhere", "give an existing directory"),
        ("scorep-wrapper --create /usr/bin/gcc .", "without a directory"),
        ("scorep-wrapper", "--create <compiler>"),
    ] {
        assert_has(&fail(&mut project.command(line)), expected);
    }
    assert_has(&project.run("scorep-wrapper --help"), "SCOREP_WRAPPER_COMPILER_FLAGS");

    for name in ["scorep", "scorep-wrapper"] {
        project.copy_program(&scorep_tests::installation().path(name), &format!("own/{name}"));
    }
    project.run("./own/scorep-wrapper --create echo");
    project.run("mv own moved");
    assert_eq!(project.run("./moved/scorep-echo -n"), "");
}

#[test]
fn a_users_own_conftest_is_instrumented() {
    let project = Project::new();
    project.write("conftest.c", project.read("app.c"));
    assert_has(&project.dry_run("gcc conftest.c"), "libscorep");
    project.write("confdefs.h", "");
    assert_lacks(&project.dry_run("gcc conftest.c"), "libscorep");
    assert_has(&project.dry_run("gcc app.c"), "libscorep");
}
