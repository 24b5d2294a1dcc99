//! PAPI, and what site checks look for.

use std::io::Write;

use regex::Regex;
use scorep_tests::project::assert_has;

use crate::{Run, assert_faults, scenes, trace_with};

#[test]
fn the_patterns_of_the_site_checks_match() {
    let project = scenes("mpicc.openmpi -DWITH_MPI");
    project.write("papi.c", include_str!("papi.c"));
    project.build("gcc -shared -fPIC papi.c -o libpapi.so");
    let run = Run::of(
        &project,
        "SCOREP_PAPI_LIBRARY=./libpapi.so SCOREP_METRIC_PAPI=PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_NONE \
         SCOREP_METRIC_RUSAGE=ru_maxrss,ru_utime mpirun.openmpi -n 2 ./scenes",
    );
    assert_eq!(run.stderr.matches("'PAPI_NONE' is not recorded").count(), 1, "{}", run.stderr);
    assert_eq!(run.profile().total("PAPI_TOT_INS", "outer"), 2.0 * 7.0 * 300.0);
    let trace = trace_with(&run, 1, 1);
    assert_has(&trace.text, "Descr.: \"Total cycles\"");
    assert!(Regex::new("PAPI_TOT_CYC.*Unit: \"cycles\"").unwrap().is_match(&trace.text));
    assert!(
        Regex::new("ru_maxrss.*ABSOLUTE_NEXT.*BINARY, Exponent: 10").unwrap().is_match(&trace.text)
    );

    let printed = project.run("otf2-print results/traces.otf2");
    let summary = project.run("scorep-info config-summary");
    for (text, pattern) in [
        (&printed, r#"^METRIC\s+0\s+.*ru_maxrss" <2>; UINT64; (\d+)\)"#),
        (&printed, r#"^METRIC\s+0\s+.*Values: \("PAPI_TOT_INS" <0>; UINT64;\s+(\d+)\)"#),
        (&printed, r#"^METRIC\s+0\s+.*Values:.*\("PAPI_TOT_CYC" <1>; UINT64;\s+([1-9]\d*)\)"#),
        (&summary, r"^\s+PAPI support:\s+yes"),
        (&summary, r"^\s+metric perf support:\s+yes"),
    ] {
        assert!(Regex::new(&format!("(?m){pattern}")).unwrap().is_match(text), "{pattern}");
    }
}

#[test]
fn the_real_library_counts_on_every_thread() {
    let project = scenes("gcc");
    let run = Run::of(&project, "SCOREP_METRIC_PAPI=perf::FAULTS,NO_SUCH_EVENT ./scenes threads");
    assert_has(&run.stderr, "'NO_SUCH_EVENT' is not recorded\n  cause: PAPI says");
    // On a processor that it does not know, PAPI counts not even the kernel's events.
    if run.stderr.contains("'perf::FAULTS' is not recorded\n  cause: PAPI says") {
        return writeln!(std::io::stderr(), "SKIPPED perf::FAULTS: [CPU unknown to PAPI]").unwrap();
    }
    assert_faults(&run.profile(), "perf::FAULTS", &[("outer", 4000), ("worker", 1000)]);
    trace_with(&run, 1 << 32, 1);
}
