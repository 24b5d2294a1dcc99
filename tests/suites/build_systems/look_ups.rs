//! Only functions that ran are looked up.

use scorep_tests::project::Project;

use crate::C_COMPILERS;

/// Notes each debug file that is opened.
const SPY: &str = r#"
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    if (strstr(path, "libanswer.debug")) mkdir("answer-was-read", 0777);
    if (strstr(path, "libidle.debug")) mkdir("idle-was-read", 0777);
    return openat(AT_FDCWD, path, flags, mode);
}
"#;

const FILTER: &str = "SCOREP_FILE_NAMES_BEGIN EXCLUDE *idle.c SCOREP_FILE_NAMES_END\n\
    SCOREP_REGION_NAMES_BEGIN EXCLUDE MANGLED idle SCOREP_REGION_NAMES_END\n";

/// Symbols and lines are in a file apart, so that reading either of them shows.
#[test]
fn a_library_in_which_nothing_ran_stays_unread() {
    let project = Project::new();
    project.write("spy.c", SPY);
    project.build("gcc -fPIC -shared spy.c -o spy.so");
    project.write("idle.c", "int idle(void) { return 0; }\n");
    project.write("filter", FILTER);
    for compiler in C_COMPILERS {
        for (source, name) in [("lib.c", "libanswer"), ("idle.c", "libidle")] {
            project.build(&format!("scorep {compiler} -g -fPIC -shared {source} -o {name}.so"));
            project.build(&format!("objcopy --only-keep-debug {name}.so {name}.debug"));
            project.build(&format!("objcopy -S --add-gnu-debuglink={name}.debug {name}.so"));
        }
        let libraries = "-L. -Wl,--no-as-needed -lanswer -lidle '-Wl,-rpath,$ORIGIN'";
        project.build(&format!("scorep {compiler} main.c {libraries}"));
        assert!(project.needed("a.out").contains(&"libidle.so".into()));
        for filter in ["", "SCOREP_FILTERING_FILE=filter"] {
            project.assert_tree(&format!("env LD_PRELOAD=./spy.so {filter} ./a.out"), crate::TREE);
            std::fs::remove_dir(project.path("answer-was-read")).unwrap();
            assert!(!project.path("idle-was-read").exists(), "{compiler} {filter}");
        }
    }
}

/// Stands in for the C++ library, and notes each name that it is asked for.
const DEMANGLER: &str = r#"
#include <stdio.h>
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status) {
    FILE *notes = fopen("demangled", "a");
    fprintf(notes, "%s\n", name);
    fclose(notes);
    *status = -2;
    return NULL;
}
"#;

#[test]
fn of_a_thousand_functions_only_the_two_that_ran_are_demangled() {
    let project = Project::new();
    project.write("demangler.c", DEMANGLER);
    project.build("gcc -fPIC -shared demangler.c -o libstdc++.so.6");
    let functions: String = (0..1000).map(|at| format!("void _Z4f{at:03}v(void) {{}}\n")).collect();
    project.write("many.c", functions + "int main(void) { _Z4f007v(); _Z4f700v(); }\n");
    project.write("filter", FILTER);
    project.build("scorep gcc -g many.c");
    for filter in ["", "SCOREP_FILTERING_FILE=filter"] {
        project.run(&format!("env LD_LIBRARY_PATH=. {filter} ./a.out"));
        assert_eq!(project.read("demangled"), "_Z4f007v\n_Z4f700v\n", "{filter}");
        std::fs::remove_file(project.path("demangled")).unwrap();
    }
}
