//! The definitions that viewers and tools rely on, and the summary.

use scorep_model::{Location, Name, Notes, RegionId, ThreadKind};

use super::job::merge;
use super::parts::{function, job, matrix, part, path_names};
use crate::{Summary, ThrottledFunction};

#[test]
fn a_serial_run_is_one_process_without_byte_metrics() {
    let (profile, summary) = merge(&[part(None, &[function("main", "app.c")])]);
    let definitions = profile.definitions();
    let metrics: Vec<_> = definitions.metrics.iter().map(|it| &it.unique_name).collect();
    assert_eq!(metrics, ["visits", "time", "min_time", "max_time"]);
    assert!(definitions.attribute("Creator").unwrap().starts_with("Score-P 9.0"));
    assert_eq!(definitions.location_groups[0].name, "Process");
    assert_eq!(matrix(&profile, "time"), [[2.0], [1.0]]);
    assert_eq!(summary, Summary::default());
}

#[test]
fn the_program_of_rank_0_is_the_only_root() {
    let mut parts = job(2, &[function("main", "")]);
    parts[0].process.program.arguments = vec!["-n".into(), "<5>".into()];
    parts[1].regions[0].name = Name::Given("coupler".into());
    parts[1].regions.push(function("never_called", ""));
    let (profile, _) = merge(&parts);
    let definitions = profile.definitions();
    assert_eq!(path_names(definitions), ["app", "app/main"]);
    let [root, _] = &definitions.regions[..] else { panic!("{:?}", definitions.regions) };
    assert_eq!(root.mangled_name, "/opt/app -n <5>");
    assert_eq!(root.attribute("Score-P::ProgramArguments::numberOfArguments"), Some("2"));
}

#[test]
fn threads_are_ordered_and_processes_hang_under_their_hosts() {
    use ThreadKind::{OpenMp, Pthread};
    let mut parts = job(3, &[]);
    parts[1].process.host = "n1".into();
    let kinds = [Pthread(1), OpenMp(vec![10]), OpenMp(vec![1, 2]), OpenMp(vec![1])];
    parts[1].locations.extend(kinds.map(|kind| Location { kind, call_paths: Vec::new() }));
    let (profile, _) = merge(&parts);
    let definitions = profile.definitions();

    let describe = |location: &cubex::Location| {
        let group = &definitions.location_groups[location.group];
        let host = &definitions.system_nodes[group.system_node].name;
        format!("{host}, {}, {} {}", group.name, location.rank, location.name)
    };
    let expected = [
        "node n0, MPI Rank 0, 0 Master thread",
        "node n1, MPI Rank 1, 0 Master thread",
        "node n1, MPI Rank 1, 1 OMP thread 1",
        "node n1, MPI Rank 1, 2 OMP thread 1:2",
        "node n1, MPI Rank 1, 3 OMP thread 10",
        "node n1, MPI Rank 1, 4 Pthread thread 1",
        "node n0, MPI Rank 2, 0 Master thread",
    ];
    assert_eq!(definitions.locations.iter().map(describe).collect::<Vec<_>>(), expected);
    let topology = &definitions.topologies[0];
    assert_eq!(topology.dimensions.iter().map(|it| it.size).collect::<Vec<_>>(), [3, 5]);
    assert_eq!(topology.coordinates[3].position, [1, 2]);
}

#[test]
fn notes_of_all_ranks_are_summed() {
    let mut parts = job(4, &[function("main", ""), function("_Z4tinyv", "")]);
    for (rank, part) in (0..).zip(&mut parts) {
        part.notes = Notes {
            throttled: Vec::from_iter((rank >= 2).then_some(RegionId(2))),
            unmatched_patterns: vec!["typo*".into(), "io_*".into()],
            dropped_events: rank,
            collapsed_depth: (rank % 2 == 1).then_some(100 - rank),
            remarks: [("kept".into(), [format!("f{}", rank % 2)].into())].into(),
        };
    }
    parts[3].notes.unmatched_patterns.pop();
    let (profile, summary) = merge(&parts);
    let expected = Summary {
        throttled: vec![ThrottledFunction {
            name: "tiny()".into(),
            linker_name: "_Z4tinyv".into(),
        }],
        unmatched_patterns: vec!["typo*".into()],
        dropped_events: 6,
        collapsed_depth: Some(99),
        remarks: [("kept".into(), ["f0".into(), "f1".into()].into())].into(),
    };
    assert_eq!(summary, expected);
    let marks: Vec<_> = profile.definitions().regions.iter().map(|it| it.is_throttled()).collect();
    assert_eq!(marks, [false, false, true]);
}

#[test]
fn metrics_that_only_some_ranks_have_are_joined_by_name() {
    use scorep_model::{Metric, MetricId, ValueType::*};
    let metric = |name: &str, value_type| Metric {
        name: name.into(),
        description: String::new(),
        unit: "bytes".into(),
        value_type,
    };
    // The two regions are one in the profile, so their amounts combine.
    let mut parts = job(3, &[function("main", ""), function("main", "")]);
    parts[1].metrics = vec![metric("put", Count), metric("peak", Peak)];
    parts[2].metrics = vec![metric("peak", Peak), metric("time", SignedCount)];
    for (path, size) in [(1, 5.0_f64), (2, 3.0)] {
        let mut set = |rank: usize, amounts: [u64; 2]| {
            let amounts = (0..).map(MetricId).zip(amounts).collect();
            parts[rank].locations[0].call_paths[path].amounts = amounts;
        };
        set(1, [size as u64, size.to_bits()]);
        set(2, [(2.0 * size).to_bits(), -size as i64 as u64]);
    }
    let (profile, _) = merge(&parts);
    let row = |name| {
        let (id, mut row) = (profile.definitions().find_metric(name).unwrap(), Vec::<f64>::new());
        profile.rows(id).unwrap().read(1, &mut row).unwrap();
        row
    };
    assert_eq!(row("put"), [0.0, 8.0, 0.0]);
    assert_eq!(row("peak"), [0.0, 5.0, 10.0]);
    assert_eq!(row("time_2"), [0.0, 0.0, -8.0]);
}
