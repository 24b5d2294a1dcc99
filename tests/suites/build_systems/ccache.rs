//! ccache before and behind `scorep`: it must hit, and never with the wrong object.

use scorep_tests::project::{Project, assert_has};

use crate::{C_COMPILERS, TREE, excluding};

/// ccache distrusts files that were written a moment ago, and then takes its safest path.
fn settled_project() -> Project {
    let project = Project::new();
    project.run("sleep 1.1");
    project
}

fn hits(project: &Project) -> u32 {
    let statistics = project.run("ccache --print-stats");
    let counts = statistics.lines().filter_map(|line| line.split_once("_cache_hit\t"));
    counts.map(|(_, count)| count.parse::<u32>().unwrap()).sum()
}

#[test]
fn a_second_build_comes_from_the_cache() {
    let project = settled_project();
    for compiler in C_COMPILERS {
        for start in ["scorep ccache ", "ccache scorep ", "ccache scorep-"] {
            project.run("ccache --clear --zero-stats");
            for source in ["main.c", "lib.c", "main.c", "lib.c"] {
                project.build(&format!("{start}{compiler} -Werror -MD -c {source}"));
            }
            assert_eq!(hits(&project), 2, "{start}{compiler}");
            project.build(&format!("{start}{compiler} main.o lib.o"));
            project.assert_tree("./a.out", TREE);
        }
    }
}

#[test]
fn what_ccache_cannot_see_still_counts() {
    let project = settled_project();
    let symbols = |settings: &str| {
        project.build(&format!("env {settings} ccache scorep-gcc -c lib.c"));
        project.run("nm lib.o")
    };
    assert!(!symbols("SCOREP_WRAPPER=OFF").contains("__return__"));
    assert_has(&symbols(""), "__return__");
    assert_has(&symbols("SCOREP_WRAPPER_INSTRUMENTER_FLAGS=--probes=portable"), "__cyg_profile");
    assert_has(&symbols("SCOREP_WRAPPER_COMPILER_FLAGS=-fstack-protector-all"), "__stack_chk");
    assert!(!symbols("SCOREP_WRAPPER=OFF").contains("__return__"));
    assert_eq!(hits(&project), 1);

    for start in ["ccache scorep --instrument-filter=f", "scorep --instrument-filter=f ccache"] {
        for (dropped, tree) in [("answer", "main"), ("main", "answer")] {
            project.write("f", excluding(dropped));
            project.build(&format!("{start} gcc -c lib.c"));
            project.build("scorep gcc main.c lib.o");
            project.assert_tree("./a.out", tree);
        }
    }
}
