//! Commands that stop before the link.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;

use scorep_tests::project::{COMPILERS, Project, assert_has, assert_lacks, succeed};

const PORTABLE: &str = "__cyg_profile_func_enter";

fn assembly(project: &Project, line: &str) -> String {
    project.build(&format!("scorep {line} -S -o out.s"));
    project.read("out.s")
}

#[test]
fn each_family_gets_its_probes() {
    let project = Project::new();
    for (compiler, source) in COMPILERS {
        let fast = match (cfg!(target_arch = "x86_64"), compiler.starts_with("clang")) {
            (true, true) => "xray_instr_map",
            (true, false) => "__return__",
            (false, _) => PORTABLE,
        };
        let line = format!("{compiler} -O2 -Werror {source}");
        assert_has(&assembly(&project, &line), fast);
        assert_has(&assembly(&project, &format!("--probes=portable {line}")), PORTABLE);
        assert_lacks(&assembly(&project, &format!("--nocompiler {line}")), fast);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn intel_syntax_gets_portable_probes() {
    let project = Project::new();
    assert_has(&assembly(&project, "gcc -masm=intel app.c"), PORTABLE);
    project.build("scorep gcc -masm=intel app.c");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn tail_calls_stay_only_on_request() {
    let project = Project::new();
    project.write("tail.c", "int g(void);\nint f(void) { return g(); }\n");
    for compiler in ["gcc", "clang"] {
        let line = format!("{compiler} tail.c -O2 -foptimize-sibling-calls");
        assert_lacks(&assembly(&project, &line), "jmp\tg");
        assert_has(&assembly(&project, &format!("--keep-tail-calls {line}")), "jmp\tg");
        let portable = format!("--keep-tail-calls --probes=portable {line}");
        assert_lacks(&assembly(&project, &portable), "jmp\t");
    }
}

#[test]
fn line_tables_are_added_unless_the_user_chose_a_level() {
    let project = Project::new();
    for compiler in ["gcc", "clang"] {
        let sections = |flags: &str| {
            project.build(&format!("scorep {compiler} {flags} -c app.c"));
            project.run("objdump -h app.o")
        };
        assert_has(&sections(""), ".debug_line");
        assert_lacks(&sections("-g0"), ".debug_line");
        sections("-g");
        assert_has(&project.run("readelf --debug-dump=info app.o"), "DW_TAG_base_type");
    }
}

#[test]
fn commands_that_generate_no_code_from_sources_are_untouched() {
    let project = Project::new();
    for line in [
        "gcc --version",
        "gcc -v",
        "gcc -print-file-name=libc.so",
        "gcc -Wl,--version",
        "gcc -c start.S -include app.c -o out.c",
        "gcc -c -x assembler app.c",
        "gcc app.c -o",
    ] {
        assert_eq!(project.dry_run(line).trim_end(), line);
    }
}

#[test]
fn preprocessing_gains_only_what_the_user_api_needs() {
    let project = Project::new();
    project.write("flags", "-E");
    for line in [
        "gcc -E app.c -o app.i",
        "gcc -MM app.c -MT app.o",
        "gcc @flags app.c",
        "gcc -fsyntax-only app.c",
        "gcc -m32 -E app.c",
    ] {
        let shown = project.dry_run(&format!("--user {line}"));
        let added: Vec<_> = shown.strip_prefix(line).unwrap().split_whitespace().collect();
        let [top, own, "-DSCOREP_USER_ENABLE"] = added[..] else { panic!("{shown}") };
        assert!(top.starts_with("-I") && own == format!("{top}/scorep"), "{shown}");
        assert_eq!(project.dry_run(line).trim_end(), format!("{line} {top} {own}"));
    }
}

#[test]
fn status_and_diagnostics_are_the_compilers() {
    let project = Project::new();
    project.write("bad.c", "int main(void) { return missing; }\n");
    for line in ["gcc -c bad.c", "clang -c bad.c", "gcc -pass-exit-codes -c absent.c"] {
        let plain = project.command(line).output().unwrap();
        assert!(!plain.status.success());
        assert_eq!(project.command(&format!("scorep {line}")).output().unwrap(), plain);
    }
    project
        .script("cc", r#"case $* in *-DEXIT*) exit 7;; *-DKILL*) kill $$;; esac; exec gcc "$@""#);
    let status = |flag| project.command("scorep ./cc app.c").arg(flag).status().unwrap();
    assert_eq!(status("-DEXIT").code(), Some(7));
    assert_eq!(status("-DKILL").signal(), Some(15));
}

#[test]
fn awkward_arguments_arrive_intact() {
    let project = Project::new();
    let name = OsStr::from_bytes(b"caf\xe9 $x 'q'.c");
    project.write(name, "#include <stdio.h>\nint main(void) { puts(TEXT); puts(__FILE__); }\n");
    succeed(project.command(r#"scorep gcc '-DTEXT="a  $b;*"'"#).arg(name));
    assert_eq!(project.run("./a.out"), "a  $b;*\ncaf\u{fffd} $x 'q'.c\n");
}

#[test]
fn the_source_can_come_from_standard_input() {
    let project = Project::new();
    for compiler in ["gcc", "clang"] {
        let source = File::open(project.path("app.c")).unwrap();
        succeed(project.command(&format!("scorep {compiler} -x c -")).stdin(source));
        assert_eq!(project.run("./a.out"), "42\n");
    }
}

#[test]
fn response_files_are_read_and_passed_on() {
    let project = Project::new();
    project.write("outer", "-O2\r\n@inner\r\n");
    project.write("inner", "'-c' \"app.c\"");
    let shown = project.dry_run("gcc @outer");
    assert_has(&shown, " @outer ");
    assert_has(&shown, "-fno-optimize-sibling-calls");
    assert_lacks(&shown, "libscorep");
    project.write("inner", "@outer");
    assert_has(&project.refusal("gcc @outer"), "includes itself");
}

#[test]
fn a_response_file_that_is_a_pipe_reaches_the_compiler_and_draws_a_note() {
    let project = Project::new();
    for (flags, product) in [("-c", "app.o"), ("-o app", "app")] {
        project.script("build", &format!("echo app.c | scorep clang {flags} @/dev/stdin"));
        let (_, stderr) = succeed(&mut project.command("sh build"));
        assert_has(&stderr, "'/dev/stdin' is a pipe");
        assert!(project.path(product).exists());
    }
}

#[test]
fn precompiled_headers_fit_the_sources() {
    let project = Project::new();
    project.write("all.h", "#include <stdio.h>\n");
    project.build("scorep gcc all.h");
    project.build("scorep gcc -Winvalid-pch -include all.h -c app.c");
    project.build("scorep clang -x c-header all.h -o all.pch");
    project.build("scorep clang -include-pch all.pch -c app.c");
}

#[test]
fn our_flags_stay_before_the_end_of_flags() {
    let project = Project::new();
    project.build("scorep clang -c -- app.c");
    assert!(project.path("app.o").exists());
}
