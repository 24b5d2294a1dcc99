//! Archives, shared libraries and the three linkers.

use scorep_tests::project::{Project, assert_has, fail};

use crate::{C_COMPILERS, TREE};

const LINKERS: [&str; 3] = ["bfd", "gold", "lld"];
const USE_LIBRARY: &str = "main.c -L. -lanswer '-Wl,-rpath,$ORIGIN'";

#[test]
fn static_archives() {
    let project = Project::new();
    for compiler in C_COMPILERS {
        project.build(&format!("scorep {compiler} -c lib.c"));
        project.build("ar rc libanswer.a lib.o");
        project.build(&format!("scorep {compiler} main.c -L. -Wl,-Bstatic -lanswer -Wl,-Bdynamic"));
        project.assert_tree("./a.out", TREE);
    }
}

#[test]
fn strict_shared_libraries_with_each_linker() {
    let project = Project::new();
    let library = "int secret(void) { return 42; }\n\
        __attribute__((visibility(\"default\"))) int answer(void) { return secret(); }\n";
    project.write("lib.c", library);
    project.write("exports", "{ global: answer; local: *; };");
    for compiler in C_COMPILERS {
        project.build(&format!("scorep {compiler} -Werror -fPIC -fvisibility=hidden -c lib.c"));
        for linker in LINKERS {
            let scorep = format!(
                "scorep {compiler} -Werror -fuse-ld={linker} -Wl,--as-needed,--fatal-warnings"
            );
            let strict = "-Wl,--no-undefined,--version-script=exports";
            project.build(&format!("{scorep} -shared {strict} lib.o -o libanswer.so"));
            project.build(&format!("{scorep} {USE_LIBRARY}"));
            project.assert_tree("./a.out", &format!("{TREE}\n    secret visits=1"));
        }
    }
}

#[test]
fn an_instrumented_library_in_a_plain_program_and_the_reverse() {
    let project = Project::new();
    for compiler in C_COMPILERS {
        for (library, program, tree) in [("scorep", "", "answer"), ("", "scorep", "main")] {
            project.build(&format!("{library} {compiler} -fPIC -shared lib.c -o libanswer.so"));
            project.build(&format!("{program} {compiler} {USE_LIBRARY}"));
            project.assert_tree("./a.out", &format!("{tree} visits=1"));
        }
    }
}

#[test]
fn a_link_without_scorep_names_the_remedy() {
    let project = Project::new();
    for compiler in C_COMPILERS {
        for probes in ["auto", "portable"] {
            project.build(&format!("scorep --probes={probes} {compiler} -O2 -c app.c"));
            for linker in LINKERS {
                let line = format!("{compiler} -fuse-ld={linker} -Wl,--gc-sections app.o");
                assert_has(
                    &fail(&mut project.command(&line)),
                    "put_scorep_before_the_link_command",
                );
            }
        }
    }
}
