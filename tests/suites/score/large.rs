//! Memory follows the definitions, not the values.

use cubex::*;
use xtask::process;

const PROCESSES: usize = 100_000;
const REGIONS: usize = 2000;
/// Few, to keep the file small.
const VISITED: usize = 10;

/// A value for each region and process would take 1.6 GB.
#[test]
fn a_hundred_thousand_locations_need_little_memory() {
    let region = |at| Region { name: format!("f{at}"), ..Region::default() };
    let all = Definitions {
        metrics: vec![
            Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ"),
            Metric::new("time", MetricKind::Inclusive, ValueType::Double, "sec"),
        ],
        regions: (0..REGIONS).map(region).collect(),
        call_nodes: (0..REGIONS).map(|at| CallNode::new((at > 0).then_some(0), at)).collect(),
        system_nodes: vec![SystemNode::default()],
        location_groups: vec![LocationGroup::default(); PROCESSES],
        locations: (0..PROCESSES).map(|group| Location { group, ..Location::default() }).collect(),
        ..Definitions::default()
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::new(file.as_file(), &all).unwrap();
    writer.begin_metric(0, &Vec::from_iter(0..VISITED)).unwrap();
    let row = vec![1_u64; PROCESSES];
    (0..VISITED).for_each(|_| writer.write_values(&row).unwrap());
    writer.finish().unwrap();

    let mut limited = scorep_tests::time_limited("prlimit");
    limited.arg("--data=128000000").arg(scorep_tests::installation().path("scorep-score"));
    let table = process::read(limited.arg("-r").arg(file.path())).unwrap();
    crate::assert_matches(&table, "^ +ALL +260 1,000,000 ");
}
