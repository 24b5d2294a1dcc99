//! Finding out, and remembering, which compiler is behind a name.

use std::fs;

use scorep_tests::project::{Project, assert_has, assert_lacks, succeed};

const GCC: &str = " -g1 ";
const CLANG: &str = " -gline-tables-only ";

#[test]
fn a_known_compiler_is_called_once_per_command() {
    let project = Project::new();
    project.script("cc", r#"echo call >> calls; exec gcc "$@""#);
    project.build("scorep ./cc -c lib.c");
    project.write("calls", "");
    project.build("scorep ./cc main.c lib.c");
    assert_eq!(project.read("calls"), "call\n");
}

#[test]
fn a_replaced_compiler_is_asked_again() {
    let project = Project::new();
    project.script("cc", r#"exec gcc "$@""#);
    assert_has(&project.dry_run("./cc -c app.c"), GCC);
    project.script("cc", r#"exec clang "$@""#);
    assert_has(&project.dry_run("./cc -c app.c"), CLANG);
}

#[test]
fn the_compiler_behind_an_mpi_wrapper_may_change() {
    let project = Project::new();
    for (wrapper, variable) in [("mpicc.openmpi", "OMPI_CC"), ("mpicc.mpich", "MPICH_CC")] {
        let mut command = project.command(&format!("scorep -v {wrapper} -Werror -c app.c"));
        assert_has(&succeed(&mut command).1, GCC);
        assert_has(&succeed(command.env(variable, "clang")).1, CLANG);
    }
    let shown = project.dry_run("mpicc.mpich -cc=clang -c app.c");
    assert!(shown.starts_with(&format!("mpicc.mpich -cc=clang{CLANG}")), "{shown}");
}

#[test]
fn a_launcher_stays_before_the_compiler() {
    let project = Project::new();
    project.script("ccache", r#"exec "$@""#);
    assert_has(&project.dry_run("./ccache clang -c app.c"), &format!("./ccache clang{CLANG}"));
}

#[test]
fn a_damaged_or_unwritable_cache_does_no_harm() {
    let project = Project::new();
    let expected = project.dry_run("gcc app.c");
    let records: Vec<_> = fs::read_dir(project.path("cache/scorep/compilers")).unwrap().collect();
    assert_eq!(records.len(), 1);
    project.write(records[0].as_ref().unwrap().path(), b"version = \xff");
    assert_eq!(project.dry_run("gcc app.c"), expected);
    fs::remove_dir_all(project.path("cache")).unwrap();
    project.write("cache", "not a directory");
    assert_eq!(project.dry_run("gcc app.c"), expected);
}

#[test]
fn a_compiler_without_fast_probes_gets_portable_ones() {
    let project = Project::new();
    project.script("old", r#"case $* in *-minstrument-return*) exit 1;; esac; exec gcc "$@""#);
    project.script("other", r#"case $* in *'-###'*) exit 1;; esac; exec gcc "$@""#);
    for compiler in ["./old", "./other"] {
        assert_has(&project.dry_run(&format!("{compiler} app.c")), " -finstrument-functions ");
        project.build(&format!("scorep {compiler} app.c"));
        assert_eq!(project.run("./a.out"), "42\n");
    }
}

#[test]
fn a_compiler_without_any_probes_is_quoted() {
    let project = Project::new();
    project.script("cc", "echo 'no licence' >&2; exit 2");
    assert_has(&project.refusal("./cc -c app.c"), "no licence");
    assert_lacks(&project.dry_run("--nocompiler ./cc -c app.c"), "instrument");
}

#[test]
fn a_program_in_the_place_of_the_compiler_gets_a_note() {
    let project = Project::new();
    project.script("app", "echo 42");
    for line in ["scorep ./app", "scorep ./app input.dat"] {
        let (output, messages) = succeed(&mut project.command(line));
        assert_eq!(output, "42\n");
        assert_has(&messages, "use scorep-run");
    }
    for line in ["scorep --nocompiler ./app main.o", "scorep gcc --version"] {
        project.build(line);
    }
}
