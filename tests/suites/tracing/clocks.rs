//! The choice of clock, and the alignment of several.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::{MPIS, built, run, trace_of};

const IN_NANOSECONDS: &str = "Ticks per Seconds: 1000000000,";

#[test]
fn the_timer_is_the_one_asked_for() {
    let project = built("scorep gcc calls.c -o calls");
    let monotonic = trace_of(&project, "SCOREP_TIMER=clock_gettime ./calls 5");
    assert!(monotonic.text.contains(IN_NANOSECONDS));

    let since_1970 = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos() as u64;
    let before = since_1970();
    let wall_clock = trace_of(&project, "SCOREP_TIMER=gettimeofday ./calls 5");
    let run = before..since_1970();
    assert!(wall_clock.text.contains(IN_NANOSECONDS));
    assert!(wall_clock.events.iter().all(|event| run.contains(&event.time)));
    assert!(!run.contains(&monotonic.events[0].time));
}

#[test]
fn a_cycle_counter_that_the_kernel_withdrew_is_left() {
    let project = built("scorep gcc calls.c -o calls");
    project.write("clock_sources.c", include_str!("clock_sources.c"));
    project.build("gcc -shared -fPIC clock_sources.c -o clock_sources.so");
    for (sources, is_left) in [("kvm-clock tsc hpet \n", false), ("tsc-early hpet \n", true)] {
        project.write("clock_sources", sources);
        let trace = trace_of(&project, "SCOREP_TIMER=tsc LD_PRELOAD=./clock_sources.so ./calls 5");
        assert_eq!(trace.text.contains(IN_NANOSECONDS), is_left, "{sources}");
    }
}

/// Reading a trace checks that no receive precedes its send.
#[test]
fn an_offset_and_a_drift_are_taken_out() {
    for mpi in MPIS {
        let project = built(&format!("scorep --nocompiler mpicc.{mpi} ring.c -o ring"));
        project.build("gcc -shared -fPIC other_host.c -o other_host.so");
        let ranks = "-n 1 ./ring : -n 2 env LD_PRELOAD=./other_host.so ./ring";
        let trace = trace_of(&project, &format!("SCOREP_TIMER=clock_gettime mpirun.{mpi} {ranks}"));
        assert!(trace.text.contains("Parent: \"node::far-away\""), "{}", trace.text);
        assert_eq!(trace.of_kind("MPI_RECV").count(), 30);
    }
}

#[test]
fn ranks_on_one_clock_are_not_shifted() {
    let project = built("scorep mpicc.mpich ring.c -o ring");
    let (experiment, _) = run(&project, "mpirun.mpich -n 2 ./ring");
    let mut print = project.command("/usr/bin/otf2-print --show-clock-offsets");
    let (offsets, _) = scorep_tests::project::succeed(print.arg(experiment.join("traces.otf2")));
    assert_eq!(offsets.matches("Offset: +0,").count(), 4, "{offsets}");
}
