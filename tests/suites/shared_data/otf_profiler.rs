//! `otf-profiler` against sums over what Debian's `otf2-print` shows of Score-P's traces.

use std::collections::HashMap;
use std::fs;

use scorep_tests::project::{Project, succeed};
use scorep_tests::trace::Event;
use serde_json::Value;

/// `Trace` would demand the conventions of our own traces.
fn event(line: &str) -> Option<Event> {
    let mut words = line.split_whitespace();
    Some(Event {
        kind: words.next()?.into(),
        location: words.next()?.parse().ok()?,
        time: words.next()?.parse().ok()?,
        fields: words.collect::<Vec<_>>().join(" "),
    })
}

/// For each call path, the exclusive time of each location.
fn exclusive_times(events: &[Event]) -> HashMap<Vec<&str>, HashMap<u64, u64>> {
    let mut times = HashMap::<_, HashMap<_, _>>::new();
    let mut locations = HashMap::<u64, (Vec<&str>, u64)>::new();
    for event in events.iter().filter(|it| it.kind == "ENTER" || it.kind == "LEAVE") {
        let (stack, since) = locations.entry(event.location).or_default();
        if !stack.is_empty() {
            *times.entry(stack.clone()).or_default().entry(event.location).or_default() +=
                event.time - *since;
        }
        *since = event.time;
        match event.kind.as_str() {
            "ENTER" => stack.push(&event.fields),
            _ => drop(stack.pop()),
        }
    }
    times
}

#[test]
fn every_sample_trace_has_the_sums_of_its_listing() {
    let Some(samples) = scorep_tests::shared_data("samples/otf2") else { return };
    for sample in fs::read_dir(samples).unwrap() {
        let (project, anchor) = (Project::new(), sample.unwrap().path().join("traces.otf2"));
        succeed(project.command("otf-profiler --json -i").arg(&anchor));
        let result: Value = serde_json::from_str(&project.read("result.json")).unwrap();
        let check = |key: &str, expected: u64| {
            let found = result.pointer(key).map_or(0, |it| it.as_u64().unwrap());
            assert_eq!(found, expected, "{key} of {anchor:?}");
        };

        let listing = succeed(project.command("otf2-print").arg(&anchor)).0;
        let events: Vec<_> = listing.lines().filter_map(event).collect();
        let times = exclusive_times(&events);
        let longest = |is_serial: bool| {
            let paths = times.values().filter(|it| (it.len() == 1) == is_serial);
            paths.map(|it| it.values().max().unwrap()).sum()
        };
        assert!(!times.is_empty());
        check("/SerialRegionTime", longest(true));
        check("/ParallelRegionTime", longest(false));
        check("/TotalFunctions", times.len() as u64);
        check("/TotalCalls", events.iter().filter(|it| it.kind == "ENTER").count() as u64);
        let kinds = ["MPI_SEND", "MPI_ISEND", "MPI_RECV", "MPI_IRECV"];
        let messages = events.iter().filter(|it| kinds.contains(&it.kind.as_str()));
        check("/Messages/MPI/Bytes", messages.map(|it| it.number("Length: ")).sum());
    }
}
