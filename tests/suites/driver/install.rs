//! The `scorep` executable brings its runtime wherever it is put.

use scorep_tests::project::{Project, assert_has, assert_lacks};

fn with_scorep_in(prefix: &str) -> Project {
    let project = Project::new();
    let scorep = scorep_tests::installation().path("scorep");
    project.copy_program(&scorep, &format!("{prefix}/bin/scorep"));
    project
}

#[test]
fn an_installed_runtime_is_found_under_an_awkward_prefix() {
    let project = with_scorep_in("my tools, v1");
    project.build("'./my tools, v1/bin/scorep' --install-runtime 'my tools, v1'");
    for compiler in ["gcc", "clang", "mpicc.openmpi", "mpicc.mpich"] {
        project.build(&format!("'./my tools, v1/bin/scorep' {compiler} app.c"));
        assert_has(&project.run("ldd a.out"), "my tools, v1/lib/libscorep_measurement.so");
        assert_eq!(project.run("./a.out"), "42\n");
    }
}

#[test]
fn a_lone_executable_unpacks_its_runtime_under_parallel_make() {
    let project = with_scorep_in("cargo");
    project.write("Makefile", "all: p1 p2 p3 p4\np%: ; cargo/bin/scorep gcc app.c -o $@\n");
    project.run("make -j4");
    for program in ["./p1", "./p2", "./p3", "./p4"] {
        assert_eq!(project.run(program), "42\n");
    }
    assert_has(&project.run("ldd p1"), "cargo/lib/scorep/runtime-");
    assert_lacks(&project.run("find cargo -printf '%f\n'"), ".tmp");
}

#[test]
fn an_unwritable_prefix_gives_way_to_the_data_directory() {
    let project = with_scorep_in("site");
    project.write("site/lib", "not a directory");
    project.build("./site/bin/scorep gcc app.c");
    assert_has(&project.run("ldd a.out"), "data/scorep/runtime-");
}
