//! Counters in the profile and the trace. Page faults are a count that any machine has.

mod papi;
mod plugins;
mod system;

use scorep_tests::profile::Profile;
use scorep_tests::project::Project;
use scorep_tests::run::Run;
use scorep_tests::trace::Trace;

/// Each enter and leave must directly follow `records` metric records of the same time.
fn trace_with(run: &Run, location: u64, records: usize) -> Trace {
    let trace = run.trace();
    let events: Vec<_> = trace.events.iter().filter(|it| it.location == location).collect();
    for (index, event) in events.iter().enumerate() {
        if matches!(event.kind.as_str(), "ENTER" | "LEAVE") {
            let before = &events[index - records..index];
            let is_reading = |it: &&_| {
                let scorep_tests::trace::Event { kind, time, .. } = it;
                kind == "METRIC" && *time == event.time
            };
            assert!(before.iter().all(is_reading), "{}", trace.text);
        }
    }
    trace
}

/// The values of a counter on one location, in the order of time.
fn series(trace: &Trace, location: u64, name: &str) -> Vec<u64> {
    let pattern = regex::Regex::new(&format!(r#""{name}" <\d+>; UINT64; (\d+)\)"#)).unwrap();
    let records = trace.of_kind("METRIC").filter(|event| event.location == location);
    records.filter_map(|event| pattern.captures(&event.fields)?[1].parse().ok()).collect()
}

/// The runtime and the loader cause some faults of their own.
#[track_caller]
fn assert_faults(profile: &Profile, metric: &str, expected: &[(&str, u32)]) {
    for &(region, least) in expected {
        let found = profile.total(metric, region) as u32;
        assert!((least..least + 400).contains(&found), "{region} has {found} {metric}");
    }
}

fn scenes(compiler: &str) -> Project {
    let project = Project::new();
    project.write("scenes.c", include_str!("scenes.c"));
    project.build(&format!("scorep --user {compiler} -O2 -pthread scenes.c -o scenes"));
    project
}
