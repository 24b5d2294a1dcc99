//! `--instrument-filter`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use scorep_tests::project::{Project, assert_has, assert_lacks, succeed};

use crate::{C_COMPILERS, TREE, excluding, with_projects};

#[test]
fn the_profile_is_that_of_the_same_filter_at_run_time() {
    let project = with_projects();
    let rules = "SCOREP_FILE_NAMES_BEGIN\r\n EXCLUDE */sums.f90\r\nSCOREP_FILE_NAMES_END\r\n\
        SCOREP_REGION_NAMES_BEGIN # \"caf\u{e9}\"\r\n EXCLUDE * INCLUDE main total int\\ shapes::*";
    project.write("rules", format!("\u{feff}{rules}"));
    let sources = "mixed/main.c mixed/shapes.cpp mixed/sums.f90";
    let tree = "main visits=1\n  shapes::square(int) visits=2";

    project.build(&format!("scorep gcc {sources}"));
    project.assert_tree("env SCOREP_FILTERING_FILE=rules ./a.out", tree);
    project.build(&format!("scorep --instrument-filter=rules gcc {sources}"));
    project.run("rm -r rules data");
    project.assert_tree("./a.out", tree);
}

#[test]
fn giving_it_to_either_step_is_enough() {
    let project = Project::new();
    project.write("rules", excluding("answer"));
    for compiler in C_COMPILERS {
        for linker in ["bfd", "gold", "lld"] {
            let link = format!("{compiler} -fuse-ld={linker} -Wl,--gc-sections main.o lib.o");
            for (first, second) in
                [("--instrument-filter=rules", ""), ("", "--instrument-filter=rules")]
            {
                project.build(&format!(
                    "scorep {first} {compiler} -g -Werror -pedantic -c main.c lib.c"
                ));
                project.build(&format!("scorep {second} {link}"));
                project.assert_tree("./a.out", "main visits=1");
            }
        }
    }
    assert_lacks(&project.run("readelf --segments --wide a.out"), "RWE");
}

#[test]
fn fortran_objects_carry_it_too() {
    let project = with_projects();
    project.write("rules", excluding("total area shapes::*"));
    project.build("scorep --instrument-filter=rules gfortran -c mixed/sums.f90");
    project.build("scorep gcc mixed/main.c mixed/shapes.cpp sums.o");
    project.assert_tree("./a.out", "main visits=1");
}

#[test]
fn pipes_and_link_time_optimisation_take_it_from_the_link() {
    let project = Project::new();
    project.write("rules", excluding("answer"));
    project.script("bin/piping", r#"exec gcc -pipe "$@""#);
    for compiler in
        ["gcc -pipe", "piping", "gcc -flto", "clang -flto -fuse-ld=lld -Qunused-arguments"]
    {
        project.build(&format!("scorep --instrument-filter=rules {compiler} -c main.c lib.c"));
        project.build(&format!("scorep --instrument-filter=rules {compiler} main.o lib.o"));
        project.assert_tree("./a.out", "main visits=1");
    }
}

#[test]
fn the_filter_of_the_link_replaces_those_of_the_objects() {
    let project = Project::new();
    project.write("old", excluding("answer"));
    project.write("new", "");
    project.build("scorep --instrument-filter=old gcc -c main.c lib.c");
    project.build("scorep --instrument-filter=new gcc main.o lib.o");
    project.assert_tree("./a.out", TREE);
}

#[test]
fn several_files_add_up_in_order() {
    let project = Project::new();
    let name = OsStr::from_bytes(b"--instrument-filter=caf\xe9=1");
    project.write(OsStr::from_bytes(b"caf\xe9=1"), excluding("answer"));
    project.write("back", "SCOREP_REGION_NAMES_BEGIN INCLUDE answer");
    let back = OsStr::new("--instrument-filter=back");
    for (flags, tree) in [(&[name, back][..], TREE), (&[name, back, name], "main")] {
        succeed(project.command("scorep").args(flags).args(["gcc", "main.c", "lib.c"]));
        project.assert_tree("./a.out", tree);
    }
}

#[test]
fn a_faulty_filter_stops_the_build() {
    let project = Project::new();
    assert_has(&project.refusal("--instrument-filter=absent gcc -c app.c"), "'absent'");
    project.write("rules", "\nEXCLUDE main\n");
    assert_has(&project.refusal("--instrument-filter=rules gcc -c app.c"), "'rules', line 2");
    project.write("rules", excluding("main"));
    project.write("data", "not a directory");
    assert_has(&project.refusal("--instrument-filter=rules gcc app.c"), "XDG_DATA_HOME");
}
