use regex::Regex;
use scorep_tests::project::{Project, assert_has, assert_lacks};

use crate::{ending_with, run, with_app};

#[test]
fn a_run_has_its_lines_its_directory_and_its_log() {
    let project = with_app();
    project.write("my filter", "SCOREP_REGION_NAMES_BEGIN EXCLUDE main SCOREP_REGION_NAMES_END");
    let (output, errors) = run(&project, "scan -f 'my filter' env -C / $PWD/app.exe");
    let lines = r"^S=C=A=N: Scalasca 2.5 runtime summarization
S=C=A=N: ./scorep_app_O_sum experiment archive
S=C=A=N: \w+ \w+ +\d+ [\d:]+ \d+: Collect start
env -C / /.*/app.exe
S=C=A=N: .*: Collect done \(status=0\) \d+s
S=C=A=N: ./scorep_app_O_sum complete.
$";
    assert!(Regex::new(lines).unwrap().is_match(&errors), "{errors}");
    assert!(output.contains("42\n") && output.contains("scorep_app_O_sum"), "{output}");
    assert_eq!(project.read("scorep_app_O_sum/scorep.log"), output);
    assert_has(&project.read("scorep_app_O_sum/scorep.filter"), "EXCLUDE main");

    run(&project, "scan -q ./app.exe; test ! -e scorep_app_O/profile.cubex");
    assert_has(&project.read("scorep_app_O/scorep.log"), "42\n");
    assert_has(&run(&project, "scan -n -t ./app.exe").1, "_trace preview complete.");
    assert_eq!(run(&project, "ls -d sc*").0, "scorep_app_O\nscorep_app_O_sum\n");
}

#[test]
fn an_earlier_experiment_is_never_deleted() {
    let project = with_app();
    run(&project, "mkdir scorep_app_O_sum; echo first > scorep_app_O_sum/notes");
    assert_has(&ending_with(&project, 1, "scan ./app.exe"), "cause: it exists");
    let script = "SCAN_OVERWRITE=yes scan -n ./app.exe; test -e scorep_app_O_sum/notes
        SCAN_OVERWRITE=1 scan ./app.exe
        SCOREP_OVERWRITE_EXPERIMENT_DIRECTORY=true scan -e scorep_app_O_sum/ ./app.exe";
    run(&project, script);
    assert_eq!(run(&project, "cat scorep_app_O_sum-*/notes").0, "first\n");
    assert_eq!(run(&project, "ls -d scorep_*").0.lines().count(), 3);
    assert_has(
        &ending_with(&project, 1, "SCAN_OVERWRITE=1 scan -e . ./app.exe"),
        "would run in it",
    );
}

#[test]
fn the_thread_suffix_follows_what_the_program_does() {
    let project = with_app();
    project
        .write("team.c", "int answer(void) {\n#pragma omp parallel\n__asm__(\"\");\nreturn 42; }");
    project.write("thread.cpp", "#include <thread>\nint main() { std::thread([] {}).join(); }");
    let script = "skin --thread=pthread gcc -fopenmp -pthread app.c -o idle
        skin --thread=none gcc -fopenmp main.c team.c -o team
        skin g++ thread.cpp -o thread
        skin gcc -fopenmp -shared -fPIC team.c -o libteam.so
        gcc main.c -L. -lteam -Wl,-rpath,$PWD -o host
        for program in idle team thread host; do OMP_NUM_THREADS=3 scan -n ./$program; done";
    let errors = run(&project, script).1;
    for title in ["idle_O", "team_Ox3", "thread_OxP", "host_Ox3"] {
        assert_has(&errors, &format!("./scorep_{title}_sum experiment"));
    }
}

#[test]
fn srun_and_aprun_get_their_words_and_the_variables() {
    let project = with_app();
    let stand_in = r#"echo "$*"; while [ "${1#./}" = "$1" ]; do shift; done; exec "$@""#;
    project.script("bin/srun", stand_in);
    project.script("bin/aprun", stand_in);
    assert_has(
        &run(&project, "SLURM_NPROCS=24 scan srun -N2 ./app.exe -n 3").0,
        "-N2 ./app.exe -n 3\n",
    );
    let output = run(&project, "SCAN_SETENV=-e= scan aprun -n 8 -N 4 -- ./app.exe").0;
    assert_has(&output, "-e SCOREP_ENABLE_TRACING=false -e SCOREP_EXPERIMENT_DIRECTORY=/");
    run(&project, "ls scorep_app_24_sum/profile.cubex scorep_app_4p8_sum/profile.cubex");
}

#[test]
fn both_mpis_are_traced_and_analysed() {
    let project = Project::new();
    project.write("ring.c", include_str!("../tracing/ring.c"));
    let script = "skin mpicc.openmpi ring.c -o built
        scan -t mpirun.openmpi -np 1 ./built : -np 1 ./built
        mpicc.mpich ring.c -o plain
        SCAN_TRACE_ANALYZER=none scan -q -t mpiexec.mpich -n 2 scorep-run ./plain
        test ! -e scorep_plain_2_trace/scout.cubex
        export SCAN_TRACE_ANALYZER=scout.mpi SCAN_CLEAN=yes SCAN_ANALYZE_OPTS=--time-correct
        scan -a mpiexec.mpich -n 2 scorep-run ./plain
        cd scorep_built_2_trace; ls profile.cubex scout.{cubex,log,err} trace.stat traces/1.evt
        cd ../scorep_plain_2_trace; ls scout.cubex; test ! -e profile.cubex -a ! -e traces";
    let errors = run(&project, script).1;
    for part in [
        "Scalasca 2.5 trace collection and analysis\n",
        "Scalasca 2.5 trace analysis\n",
        ": Analyze done (status=0) ",
        "./built : -x SCOREP_ENABLE_PROFILING ",
        "\nmpiexec.mpich -n 2 /",
        "/scout.mpi --time-correct ./scorep_plain_2_trace/traces.otf2\n",
    ] {
        assert_has(&errors, part);
    }
}

#[test]
fn each_failure_has_its_status() {
    let project = with_app();
    project.write("fails.c", "int main(void) { return 7; }");
    project.script("bin/srun", "exit 1");
    run(&project, "gcc app.c -o plain; skin gcc fails.c -o fails");
    for (status, script, part) in [
        (1, "scan ./plain", "put scorep-run before it"),
        (1, "scan -x ./app.exe", "'-x'"),
        (1, "scan -R 3 ./app.exe", "cannot use -R"),
        (1, "scan -f missing ./app.exe", "cannot read the filter 'missing'"),
        (1, "scan -e no/parent ./app.exe", "cannot create the experiment directory"),
        (2, "scan srun ./app.exe", "the run has not made"),
        (4, "scan -a -e missing", "there is no trace"),
        (4, "SCAN_TRACE_ANALYZER=false scan -t ./app.exe", "Analyze done (status=1)"),
        (7, "scan ./fails", "Collect done (status=7)"),
    ] {
        let errors = ending_with(&project, status, script);
        assert_has(&errors, part);
        assert_lacks(&errors, " complete.");
    }
    run(&project, "test -e scorep_fails_O_sum/scorep.log; test -z \"$(find -name 'scan-*')\"");
}

#[test]
fn a_run_that_is_told_to_end_keeps_its_results_and_its_log() {
    let project = Project::new();
    let source = "#include <stdio.h>\n#include <unistd.h>\n\
        int main(void) { puts(\"started\"); fflush(stdout); for (;;) pause(); }";
    project.write("waits.c", source);
    let script = "skin gcc waits.c -o waits
        scan -t ./waits > output &
        until grep -q started output; do sleep 0.05; done
        kill $!; wait $!";
    ending_with(&project, 128 + 15, script);
    assert_has(&project.read("scorep_waits_O_trace/scorep.log"), "started\n");
    run(&project, "scan -a -e scorep_waits_O_trace; square -s scorep_waits_O_trace");
    assert_has(&project.read("scorep_waits_O_trace/scorep.score"), "  main\n");
    let errors = run(&project, "otf-profiler -i scorep_waits_O_trace --json").1;
    assert_has(&errors, "this trace is partial");
}
