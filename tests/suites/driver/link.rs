//! Linked programs run as they would alone.

use scorep_tests::project::{COMPILERS, Project, assert_has, assert_lacks};

const RUNTIME: &str = "libscorep_measurement.so";

#[test]
fn one_step_and_two_steps_work_without_warnings() {
    let project = Project::new();
    for (compiler, source) in COMPILERS {
        let scorep = format!("scorep {compiler} -O2 -Wall -Werror");
        project.build(&format!("{scorep} {source} -o one"));
        project.build(&format!("{scorep} -c {source}"));
        project.build(&format!("{scorep} app.o -o two"));
        for program in ["./one", "./two"] {
            assert_eq!(project.run(program), "42\n");
            assert_eq!(project.needed(program)[0], RUNTIME);
        }
        assert!(!project.path("gmon.out").exists());
    }
}

#[test]
fn shared_libraries_link_with_each_linker() {
    let project = Project::new();
    for compiler in ["gcc", "clang"] {
        for linker in ["bfd", "gold", "lld"] {
            let scorep = format!("scorep {compiler} -fuse-ld={linker} -Wl,--as-needed");
            project.build(&format!("{scorep} -fPIC -shared -Wl,--no-undefined lib.c -o liba.so"));
            project.build(&format!("{scorep} main.c -L. -la '-Wl,-rpath,$ORIGIN'"));
            assert_eq!(project.needed("liba.so")[0], RUNTIME);
            assert_eq!(project.run("./a.out"), "42\n");
        }
    }
}

#[test]
fn a_partial_link_gets_no_runtime() {
    let project = Project::new();
    project.build("scorep gcc -c main.c lib.c");
    assert_lacks(&project.dry_run("gcc -nostdlib -Wl,-r main.o"), "libscorep");
    project.build("scorep gcc -r main.o lib.o -o all.o");
    project.build("scorep gcc all.o");
    assert_eq!(project.run("./a.out"), "42\n");
}

#[test]
fn inputs_may_be_given_only_as_linker_flags() {
    let project = Project::new();
    project.build("scorep gcc -c app.c");
    project.build("ar rc libapp.a app.o");
    for inputs in ["-L. -lapp", "-Wl,--whole-archive,libapp.a,--no-whole-archive"] {
        project.build(&format!("scorep gcc {inputs}"));
        assert_eq!(project.run("./a.out"), "42\n");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn probes_survive_link_time_optimisation() {
    let project = Project::new();
    project.build("scorep gcc -O2 -flto -c app.c");
    project.build("scorep gcc -O2 -flto app.o");
    assert_has(&project.run("objdump --disassemble=main a.out"), "<__return__>");
    assert_eq!(project.run("./a.out"), "42\n");
}

#[test]
fn side_products_keep_their_names() {
    let project = Project::new();
    project.build("scorep gcc -fstack-usage -MD app.c -o app");
    assert!(project.path("app.su").exists() && project.path("app.d").exists());
}

#[test]
fn only_a_wholly_static_link_is_refused() {
    let project = Project::new();
    assert_has(&project.refusal("gcc -static app.c"), "'-static'");
    assert_has(&project.refusal("gcc -static-pie app.c"), "'-static-pie'");
    project.build("scorep gcc -static -c app.c");
    project.build("scorep g++ -static-libgcc -static-libstdc++ app.cpp");
    assert_eq!(project.run("./a.out"), "42\n");
}

#[test]
fn code_for_another_machine_is_refused() {
    let project = Project::new();
    assert_has(&project.refusal("gcc -m32 -c app.c"), "'-m32'");
    assert_has(&project.refusal("clang -target mips-linux-gnu -c lib.c"), "the mips code");
    assert_has(&project.dry_run("gcc -m32 -m64 app.c"), RUNTIME);
}
