//! The flags of `scorep-config` give a plain compiler what `scorep` would.

use regex::Regex;
use scorep_tests::project::{Project, assert_has, assert_lacks};

use crate::{fail, only_profile, run};

const LINK: &str = "$(scorep-config --ldflags) $(scorep-config --libs)";

#[test]
fn plain_compilers_build_measured_programs() {
    for (variable, question, linker) in [
        ("CC=gcc", "--cflags", "bfd"),
        ("CC=gcc", "--cflags", "gold"),
        ("CC=clang", "--cflags", "lld"),
        ("CXX=g++", "--cxxflags", "bfd"),
        ("CXX=clang++", "--cxxflags", "bfd"),
    ] {
        let project = Project::new();
        let compiler = variable.split_once('=').unwrap().1;
        let (language, name) =
            if question == "--cflags" { ("c", "answer") } else { ("c++", "answer()") };
        let script = format!(
            "{compiler} -Wall -Werror -O2 $({variable} scorep-config {question}) -x {language} -c main.c lib.c
             {compiler} -fuse-ld={linker} -Wl,--as-needed main.o lib.o {LINK}
             ./a.out"
        );
        assert_eq!(run(&project, &script), "42\n");
        let profile = only_profile(&project);
        assert_eq!([profile.total("visits", "main"), profile.total("visits", name)], [1.0; 2]);
    }
}

#[test]
fn fortran_is_measured() {
    let project = Project::new();
    run(&project, &format!("gfortran -Werror $(scorep-config --fflags) app.f90 {LINK}; ./a.out"));
    assert_eq!(only_profile(&project).total("visits", "app"), 1.0);
}

#[test]
fn score_ps_full_recipe_counts_each_call_once() {
    for compiler in ["gcc", "clang"] {
        let project = Project::new();
        let script = format!(
            "scorep-config --adapter-init > init.c
             {compiler} -Wall -Wextra -pedantic -Werror -c init.c
             {compiler} $(scorep-config --for={compiler} --cflags) main.c lib.c init.o \
                 $(scorep-config --constructor) $(scorep-config --ldflags) \
                 $(scorep-config --event-libs) $(scorep-config --mgmt-libs)
             ./a.out"
        );
        run(&project, &script);
        assert_eq!(only_profile(&project).total("visits", "answer"), 1.0);
    }
}

#[test]
fn the_options_choose_the_adapters() {
    let project = Project::new();
    assert_lacks(&run(&project, "CC=mpicc.mpich scorep-config --libs"), "_mpi_");
    project.write(
        "hybrid.c",
        "#include <mpi.h>\nvoid work(void) {}\nint main(void) {\nMPI_Init(0, 0);\n\
         #pragma omp parallel num_threads(2)\nwork();\nMPI_Finalize();\n}\n",
    );
    let script = r#"config() { scorep-config --for=mpicc.mpich --mpp=mpi --thread=omp "$1"; }
        mpicc.mpich -fopenmp $(config --cflags) hybrid.c $(config --ldflags) $(config --libs)
        mpirun.mpich -n 2 ./a.out"#;
    run(&project, script);
    let profile = only_profile(&project);
    assert_eq!(profile.locations().len(), 4);
    assert_eq!([profile.total("visits", "work"), profile.total("visits", "MPI_Init")], [4.0, 2.0]);
}

/// The Python binding and ScoreP.jl keep words that match this pattern, link them into a library
/// and preload it.
#[test]
fn the_steps_of_the_language_bindings_start_a_measurement() {
    let project = Project::new();
    let words = |start: &str, question: &str| -> String {
        let answer =
            format!(" {}", run(&project, &format!("scorep-config --thread=omp {question}")));
        let pattern = Regex::new(&format!(r" {start}[/+-@.\w]*")).unwrap();
        pattern.find_iter(&answer).map(|word| word.as_str()).collect()
    };
    let kept = [("-L", "--ldflags"), ("-l", "--libs"), ("-l", "--mgmt-libs"), ("-Wl", "--ldflags")];
    let flags = kept.map(|(start, question)| words(start, question)).concat();
    project.write("team.c", "int main(void) {\n#pragma omp parallel num_threads(3)\n;\n}\n");
    let script = format!(
        "scorep-config --nocompiler --thread=omp
         scorep-config --adapter-init > init.c
         gcc -c init.c
         gcc -shared init.o -o libinit.so {flags}
         gcc -fopenmp team.c
         LD_PRELOAD=\"$(scorep-config --thread=omp --preload-libs) ./libinit.so\" ./a.out"
    );
    run(&project, &script);
    assert_eq!(only_profile(&project).locations().len(), 3);
}

#[test]
fn flags_are_quoted_for_make_under_an_awkward_prefix() {
    let project = Project::new();
    let config = scorep_tests::installation().path("scorep-config");
    project.copy_program(&config, "my tools, v1/bin/scorep-config");
    project.write(
        "Makefile",
        "ask = $(shell './my tools, v1/bin/scorep-config' $1)\n\
         a.out: ; cc $(call ask,--cflags) main.c lib.c $(call ask,--ldflags) $(call ask,--libs)\n",
    );
    assert_has(&run(&project, "make; ./a.out; ldd a.out"), "my tools, v1/lib/");
    assert_eq!(only_profile(&project).total("visits", "answer"), 1.0);
    assert_has(&fail(&project, "'./my tools, v1/bin/scorep-config' --preload-libs").1, "blanks");
}

#[test]
fn small_answers_are_as_score_ps() {
    let project = Project::new();
    let prefix = scorep_tests::installation().prefix.canonicalize().unwrap();
    for (script, expected) in [
        ("scorep-config --version", "9.0\n"),
        ("scorep-config --libs --prefix", prefix.to_str().unwrap()),
        ("scorep-config --target score --noio --nomemory --cxx", "c++"),
        ("CC='scorep --mpp=mpi ccache clang' scorep-config --cc", "ccache clang"),
        ("MPIFC=ftn scorep-config --mpifc", "ftn"),
    ] {
        assert_eq!(run(&project, script), expected, "{script}");
    }
    assert_lacks(&run(&project, "scorep-config --nocompiler --cflags"), "-fprofile");
}

#[test]
fn wrong_options_fail_with_or_without_a_question() {
    let project = Project::new();
    for (words, cause) in [
        ("--cflag", "'--cflag'"),
        ("gcc --cflags", "'gcc'"),
        ("--mpp=pvm", "--mpp=mpi"),
        ("--mpp=shmem", "SHMEM"),
        ("--target mic", "'--target'"),
        ("--for=no-such-cc --cflags", "'no-such-cc'"),
        ("--for= --cflags", "names no compiler"),
        ("--libtool", "without libtool"),
    ] {
        let (output, message) = fail(&project, &format!("scorep-config {words}"));
        assert_eq!(output, "");
        for part in ["scorep-config: error: ", cause, "\n  help: "] {
            assert_has(&message, part);
        }
    }
}
