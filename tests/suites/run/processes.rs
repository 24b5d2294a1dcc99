//! Which processes are measured, and what they notice of it.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use scorep_tests::profile::experiment_directory;
use scorep_tests::project::{assert_has, assert_lacks, succeed};

use crate::{THREADS, assert_no_experiment, project, run, shell, take_experiment};

#[test]
fn a_serial_program_notices_nothing() {
    let project = project();
    run(&project, "gcc serial.c -o serial; gcc -shared -fPIC lib.c -o mine.so");
    // The last stands for a launcher.
    for variable in ["", "LD_PRELOAD=./mine.so", "PMI_SIZE=2"] {
        let line = |start| {
            format!("{variable} {start} ./serial 3 '' 'a b' --trace $'\\xff' || echo status $?")
        };
        let plain = run(&project, &line(""));
        assert_has(&plain, "weak 0 0\nfound 0 0\n");
        assert_has(&plain, "status 3");
        assert_eq!(plain.contains("user's library 1"), variable.contains("mine"));
        assert_eq!(run(&project, &line("scorep-run")), plain);
        take_experiment(&project, &["serial visits=1"]);
    }
}

#[test]
fn a_signal_reaches_the_program_and_ends_it() {
    let project = project();
    project.build("gcc serial.c");
    let mut command = project.command("scorep-run -q ./a.out 0");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap() == "[0]").unwrap().unwrap();
    run(&project, &format!("kill -TERM {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    let experiment = experiment_directory(&project.path("")).unwrap();
    assert_has(&run(&project, &format!("scorep-recover {}", experiment.display())), "SIGTERM");
}

#[test]
fn sigpipe_stays_ignored_or_fatal() {
    let project = project();
    let source = "#include <signal.h>\n#include <stdio.h>\n\
                  int main(void) { raise(SIGPIPE); puts(\"alive\"); }";
    project.write("pipe.c", source);
    run(&project, "gcc pipe.c");
    for start in ["", "scorep-run", "scorep-run env"] {
        let line = format!("env {start} ./a.out || echo status $?");
        assert_eq!(run(&project, &format!("trap '' PIPE; {line}")), "alive\n", "{start}");
        assert_eq!(project.run(&format!("bash -c '{line}'")), "status 141\n", "{start}");
    }
}

#[test]
fn of_a_script_only_the_real_program_is_measured() {
    let project = project();
    run(&project, "gcc -fopenmp hybrid.c -o real; gcc app.c -o helper");
    let tools = "{ hostname | sed s/a/b/ | sort | awk 1; perl -e 1; ./helper; } >/dev/null";
    for start in ["./real; true", "exec ./real", "env A=1 nice timeout 90 scorep-run ./real"] {
        project.script("job.sh", &format!("{tools}\n{start}"));
        assert_eq!(run(&project, "scorep-run ./job.sh"), "42\n");
        take_experiment(&project, THREADS);
    }
    run(&project, "scorep-run --program helper ./job.sh");
    take_experiment(&project, &["helper visits=1"]);
    project.script("job.sh", tools);
    run(&project, "scorep-run ./job.sh");
    assert_no_experiment(&project);
}

#[test]
fn a_measured_programs_children_get_no_adapters() {
    let project = project();
    project.write(
        "parent.c",
        "#include <stdlib.h>\nint main(void) { return !!system(\"echo $LD_PRELOAD; cat /proc/self/maps\"); }",
    );
    let output = run(&project, "gcc parent.c; LD_PRELOAD=libm.so.6 scorep-run ./a.out");
    assert_has(&output, "/libscorep_run.so:libm.so.6\n");
    assert_lacks(&output, "libscorep_measurement");
    take_experiment(&project, &["a.out visits=1"]);
}

#[test]
fn an_interpreter_is_measured_by_its_scripts_name() {
    let project = project();
    project.write("text", "#!/usr/bin/perl\nprint \"$0 @ARGV\\n\";\n");
    let script = "install text job.pl; scorep-run --program job.pl ./job.pl one";
    assert_eq!(run(&project, script), "./job.pl one\n");
    take_experiment(&project, &[]);
}

#[test]
fn a_script_or_starter_is_told_that_serial_programs_are_left_out() {
    let project = project();
    run(&project, "gcc app.c -o helper; scorep gcc app.c -o built");
    project.write("text", "#!/usr/bin/env bash\nbash -c ./helper\nenv ./helper\n");
    run(&project, "install text job.sh");
    let notes = |line: &str| {
        let (_, messages) = succeed(&mut shell(&project, line));
        messages.matches("name it with --program").count()
    };
    for line in ["scorep-run ./job.sh", "scorep-run bash job.sh", "scorep-run nice ./helper"] {
        assert_eq!(notes(line), 1, "{line}");
        assert_no_experiment(&project);
    }
    for line in ["-q ./job.sh", "--program helper ./job.sh", "./helper", "./built"] {
        assert_eq!(notes(&format!("scorep-run {line}")), 0, "{line}");
    }
    // A switch means here what it means to the runtime.
    for (value, count) in [("$'oN\\r'", 0), ("-2", 0), ("00", 1), ("ture", 1), ("1x", 1), ("", 1)] {
        assert_eq!(notes(&format!("SCOREP_QUIET={value} scorep-run ./job.sh")), count, "{value}");
    }
}

#[test]
fn children_that_run_the_commands_file_are_not_the_command() {
    let project = project();
    run(&project, "scorep-run /usr/bin/perl -e 'system($^X, qw(-e 1)) for 1..2'");
    take_experiment(&project, &["perl visits=1"]);
}
