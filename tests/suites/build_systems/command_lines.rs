//! The many ways to hand sources to a compiler.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;

use scorep_tests::project::{Project, assert_has, succeed};

use crate::{C_COMPILERS, TREE, TREE_WITH_LINES};

/// Runs `steps` in a new project for each compiler; `CC` in a step stands for its wrapper.
fn build_with_each(prepare: impl Fn(&Project), steps: &[&str], tree: &str) {
    for compiler in C_COMPILERS {
        let project = Project::new();
        prepare(&project);
        for step in steps {
            project.build(&step.replace("CC", &format!("scorep-{compiler} -Wall -Wextra -Werror")));
        }
        project.assert_tree("./a.out", tree);
    }
}

#[test]
fn nested_and_quoted_response_files() {
    let prepare = |project: &Project| {
        project.run("mv lib.c 'my lib.c'");
        project.write("compile", "-c\r\n'@more words'\r\n");
        project.write("more words", r#"main.c "my lib.c" -DTEXT=\"it\'s\""#);
        project.write("link", r"main.o my\ lib.o");
    };
    build_with_each(prepare, &["CC @compile", "CC @link"], TREE);
}

#[test]
fn source_on_standard_input() {
    let project = Project::new();
    for compiler in C_COMPILERS {
        for (source, rest) in [("lib.c", "-c -o lib.o"), ("main.c", "-x none lib.o")] {
            let input = File::open(project.path(source)).unwrap();
            succeed(project.command(&format!("scorep {compiler} -x c - {rest}")).stdin(input));
        }
        project.assert_tree("./a.out", TREE);
    }
}

#[test]
fn preprocessed_and_assembly_files_in_between() {
    let steps =
        ["CC -E main.c -o main.i", "CC -c main.i", "CC -S lib.c", "CC -c lib.s", "CC main.o lib.o"];
    build_with_each(|_| (), &steps, TREE_WITH_LINES);
}

#[test]
fn dependency_files_drive_make() {
    let project = Project::new();
    project.write("lib.h", "");
    project.write("lib.c", "#include \"lib.h\"\nint answer(void) { return 42; }\n");
    project.write("Makefile", "a.out: main.o lib.o ; $(CC) $^\nCFLAGS = -MD\n-include *.d\n");
    for compiler in C_COMPILERS {
        let plain = project.run(&format!("{compiler} -M lib.c"));
        assert_eq!(project.run(&format!("scorep-{compiler} -M lib.c")), plain);
        project.build(&format!("make -B CC=scorep-{compiler}"));
        project.run("make --question");
        assert_has(&project.run("make --dry-run --what-if=lib.h"), "lib.c");
        project.assert_tree("./a.out", TREE);
    }
}

#[test]
fn precompiled_headers_are_used() {
    let project = Project::new();
    project.write("app.c", "int main(void) { printf(\"%d\\n\", answer()); }\n");
    for probes in ["auto", "portable"] {
        for (compiler, product) in [("gcc", "all.h.gch"), ("clang", "all.h.pch")] {
            let scorep = format!("scorep --probes={probes} {compiler} -Winvalid-pch -Werror");
            project.write("all.h", "#include <stdio.h>\nstatic int answer(void) { return 42; }\n");
            project.build(&format!("{scorep} -x c-header all.h -o {product}"));
            // Clang checks the header; GCC shows that it does without.
            if compiler == "gcc" {
                project.write("all.h", "#error not precompiled\n");
            }
            project.build(&format!("{scorep} -include all.h -c app.c"));
            project.build(&format!("scorep {compiler} app.o"));
            project.assert_tree("./a.out", TREE);
            fs::remove_file(project.path(product)).unwrap();
        }
    }
}

#[test]
fn cxx_modules_keep_their_first_line() {
    let project = Project::new();
    project.write("m.cppm", "export module m;\nexport int answer();\n");
    project.write("m.cpp", "module m;\nint answer() { return 42; }\n");
    let scorep = "scorep clang++ -std=c++20";
    project.build(&format!("{scorep} --precompile m.cppm"));
    project.build(&format!("{scorep} -fmodule-file=m.pcm -c m.cpp"));
    assert_has(&project.run("objdump -h m.o"), "xray_instr_map");
}

#[test]
fn link_time_optimisation_in_two_steps() {
    let project = Project::new();
    project.write(
        "lib.c",
        "volatile int n = 42;\n__attribute__((noinline)) int answer(void) { return n; }",
    );
    for (compile, link) in
        [("gcc -flto", ""), ("clang -flto", "-fuse-ld=lld"), ("clang -flto=thin", "-fuse-ld=lld")]
    {
        project.build(&format!("scorep {compile} -O2 -Werror -c main.c lib.c"));
        project.build(&format!("scorep {compile} {link} -O2 -Werror main.o lib.o"));
        project.assert_tree("./a.out", TREE);
    }
}

#[test]
fn split_debug_information() {
    let steps = ["CC -g -gsplit-dwarf -c main.c lib.c", "CC main.o lib.o", "ls main.dwo lib.dwo"];
    build_with_each(|_| (), &steps, TREE_WITH_LINES);
}

#[test]
fn separate_debug_information() {
    let steps = [
        "CC -g main.c lib.c",
        "objcopy --only-keep-debug a.out a.debug",
        "objcopy --strip-all --add-gnu-debuglink=a.debug a.out",
    ];
    build_with_each(|_| (), &steps, TREE_WITH_LINES);
}

#[test]
fn blanks_quotes_dollars_and_bytes_that_are_not_utf_8() {
    let project = Project::new();
    let awkward = |text: &[u8]| {
        let parts: Vec<_> = text.split(|&byte| byte == b'%').collect();
        OsStr::from_bytes(&parts.join(&b"a  'b' \"c\" $d \xe9"[..])).to_owned()
    };
    fs::create_dir(project.path(awkward(b"%"))).unwrap();
    let library = "#define S(x) #x\n#define T(x) S(x)\n\
        int answer(void) { return sizeof T(X) == 13 && Y[0] == '\\xe9' ? 42 : 0; }\n";
    project.write(awkward(b"%/%.c"), library);
    for compiler in C_COMPILERS {
        let mut compile = project.command(&format!("scorep-{compiler} -w -c"));
        compile.arg(r#"-DX=a 'b' "c" $d"#).arg(OsStr::from_bytes(b"-DY=\"\xe9\""));
        succeed(compile.args([awkward(b"%/%.c"), "-o".into(), awkward(b"%/%.o")]));
        let mut link = project.command(&format!("scorep-{compiler} main.c"));
        succeed(link.args([awkward(b"%/%.o"), "-o".into(), awkward(b"%/%")]));
        project.run("rm -f a.out");
        std::os::unix::fs::symlink(awkward(b"%/%"), project.path("a.out")).unwrap();
        project.assert_tree("./a.out", "main visits=1\n  answer visits=1 line=3");
    }
}
