//! Perf events and resource usage.

use std::io::Write;

use cubex::MetricKind;
use scorep_tests::profile::Profile;
use scorep_tests::project::{assert_has, assert_lacks};

use crate::{Run, assert_faults, scenes, series, trace_with};

const BOTH: &str = "SCOREP_METRIC_PERF=faults,task-clock SCOREP_METRIC_RUSAGE=ru_minflt";

#[test]
fn the_main_thread_counts_while_files_or_allocations_are_recorded() {
    let project = scenes("gcc");
    for switch in ["SCOREP_IO_POSIX", "SCOREP_MEMORY_RECORDING"] {
        let run =
            Run::of(&project, &format!("{switch}=yes SCOREP_METRIC_RUSAGE=ru_minflt ./scenes"));
        assert_faults(&run.profile(), "ru_minflt", &[("inner", 2000)]);
    }
}

#[test]
fn counts_are_inclusive_and_the_trace_has_the_same() {
    for compiler in ["gcc", "clang"] {
        let project = scenes(compiler);
        let run = Run::of(&project, &format!("{BOTH} ./scenes"));
        assert_eq!(run.stdout, Run::of(&scenes(compiler), "./scenes").stdout);
        assert_lacks(&run.stderr, "warning");
        let profile = Profile::read(&run.directory.join("profile.cubex")).unwrap();
        let trace = trace_with(&run, 0, 1);
        for name in ["faults", "ru_minflt"] {
            let expected = [("main", 4000), ("outer", 4000), ("inner", 2000), ("idle", 0)];
            assert_faults(&profile, name, &expected);
            let metric = profile.definitions.find_metric(name).unwrap();
            assert_eq!(profile.definitions.metrics[metric].kind, MetricKind::Inclusive);
            let values = series(&trace, 0, name);
            assert_eq!((values[values.len() - 1] - values[0]) as f64, profile.total(name, "main"));
        }
        let seconds = profile.total("task_clock", "outer") / 1e9;
        assert!(seconds > 0.0 && seconds < 2.0 * profile.total("time", "outer"), "{seconds}");
    }
}

#[test]
fn a_process_counts_all_its_threads() {
    let shared = "SCOREP_METRIC_PERF_PER_PROCESS=faults SCOREP_METRIC_RUSAGE_PER_PROCESS=ru_minflt";
    let project = scenes("gcc");
    let run = Run::of(&project, &format!("{BOTH} {shared} ./scenes threads"));
    for name in ["faults", "ru_minflt"] {
        assert_faults(&run.profile(), name, &[("main", 4000), ("worker", 1000), ("THREADS", 1000)]);
        assert_faults(&run.profile(), &format!("{name}_per_process"), &[("main", 5000)]);
    }
    assert_has(&trace_with(&run, 0, 2).text, "Scope: LOCATION_GROUP");
    trace_with(&run, 1 << 32, 1);
}

#[test]
fn teams_and_tasks_get_their_own_counts() {
    for compiler in ["gcc -fopenmp", "clang -fopenmp"] {
        let project = scenes(compiler);
        let run = Run::of(&project, &format!("{BOTH} ./scenes teams"));
        assert_faults(&run.profile(), "faults", &[("inner", 4000), ("TASKS", 2000)]);
        for location in [0, 1 << 32] {
            assert!(series(&trace_with(&run, location, 1), location, "faults").is_sorted());
        }
    }
}

#[test]
fn counts_follow_jumps_ranges_and_pauses() {
    let project = scenes("gcc");
    let run = Run::of(&project, &format!("{BOTH} ./scenes detours"));
    let expected = [("jumper", 1000), ("range", 3000), ("paused", 2000), ("main", 10_000)];
    assert_faults(&run.profile(), "faults", &expected);
    assert!(series(&trace_with(&run, 0, 1), 0, "faults").is_sorted());
}

#[test]
fn full_logs_and_signal_handlers_lose_no_reading() {
    let project = scenes("gcc");
    let run = Run::of(&project, &format!("{BOTH} SCOREP_THROTTLE=off ./scenes signals"));
    let (profile, values) = (run.profile(), series(&trace_with(&run, 0, 1), 0, "task-clock"));
    assert_eq!(profile.total("visits", "idle"), 8001.0);
    assert!(values.is_sorted());
    assert_eq!((values[values.len() - 1] - values[0]) as f64, profile.total("task_clock", "main"));
}

#[test]
fn a_crash_keeps_the_counts() {
    let project = scenes("gcc");
    let line = format!("sh -c 'ulimit -c 0; {BOTH} ./scenes crash; scorep-recover results'");
    let run = Run::of(&project, &line);
    assert_faults(&run.profile(), "faults", &[("outer", 4000), ("crash", 3000), ("main", 7000)]);
    trace_with(&run, 0, 1);
}

#[test]
fn dearer_probes_throttle_longer_functions() {
    let project = scenes("gcc");
    let visits = |settings| {
        let line = format!("SCOREP_ENABLE_TRACING=no {settings} ./scenes brief");
        Run::of(&project, &line).profile().total("visits", "brief")
    };
    assert_eq!(visits(""), 40_000.0);
    assert!(visits(BOTH) < 40_000.0);
}

#[test]
fn what_cannot_be_had_is_named_and_the_rest_goes_on() {
    let project = scenes("gcc");
    let asked = "SCOREP_METRIC_PERF=cykles,faults SCOREP_METRIC_RUSAGE=ru_nswap,ru_time,RU_MAXRSS";
    let run = Run::of(&project, &format!("{asked} ./scenes"));
    for (name, cause) in [
        ("cykles", "perf has no generic event"),
        ("ru_nswap", "Linux does not count it"),
        ("ru_time", "it is none of ru_utime,"),
    ] {
        assert_has(&run.stderr, &format!("the counter '{name}' is not recorded\n  cause: {cause}"));
        assert_eq!(run.profile().definitions.find_metric(name), None);
    }
    assert_faults(&run.profile(), "faults", &[("outer", 4000)]);
    assert!(run.profile().total("ru_maxrss", "outer") > 2000.0);
}

#[test]
fn closed_descriptors_end_the_counts_with_a_warning() {
    let project = scenes("gcc");
    let run = Run::of(&project, "SCOREP_METRIC_PERF=faults ./scenes closes");
    assert_has(&run.stderr, "counters stopped early");
    assert_faults(&run.profile(), "faults", &[("main", 4000)]);
}

/// Only the hardware can make this test run, so CI accepts that it does not.
#[test]
fn hardware_events_count_or_are_named() {
    let project = scenes("gcc");
    for (settings, name) in [
        ("SCOREP_METRIC_PERF=instructions:u,cycles", "instructions:u"),
        ("SCOREP_METRIC_PAPI=PAPI_TOT_INS", "PAPI_TOT_INS"),
        ("SCOREP_METRIC_PAPI=PAPI_TOT_INS SCOREP_PAPI_LIBRARY=./absent.so", "PAPI_TOT_INS"),
    ] {
        let run = Run::of(&project, &format!("{settings} ./scenes"));
        let profile = run.profile();
        if profile.definitions.find_metric(name).is_some() {
            // Each page takes a few instructions, and PAPI's own reading some thousands.
            let instructions = profile.total(name, "inner");
            assert!((4e3..2e5).contains(&instructions), "{instructions} {name}");
        } else {
            assert_has(&run.stderr, &format!("the counter '{name}' is not recorded\n  cause: "));
            assert_has(&run.stderr, "this machine has no hardware counters");
            writeln!(std::io::stderr(), "SKIPPED {settings}: [CPU lacks counters]").unwrap();
        }
    }
}
