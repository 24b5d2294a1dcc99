//! Profiles that Score-P, Scalasca and Cube wrote.

use std::path::Path;

use cubex::{Profile, ValueType};
use scorep_tests::judge;

fn assert_agrees_with_pycubexr(path: &Path) {
    let (ours, theirs) =
        (Profile::open(path).unwrap(), judge::read_despite_warnings(path).unwrap());
    let all = ours.definitions();
    let names = all.call_nodes.iter().map(|node| &all.regions[node.region].name);
    assert!(names.eq(&theirs.regions), "{path:?}");
    assert!(all.locations.iter().map(|it| &it.name).eq(&theirs.locations), "{path:?}");
    assert!(!theirs.metrics.is_empty(), "{path:?}");
    for (index, metric) in all.metrics.iter().enumerate() {
        if metric.kind.is_derived() || matches!(metric.value_type, ValueType::Other(_)) {
            continue;
        }
        let (mut rows, mut row) = (ours.rows(index).unwrap(), Vec::<f64>::new());
        let their_rows = theirs.metrics.get(&metric.unique_name);
        for node in 0..all.call_nodes.len() {
            rows.read(node, &mut row).unwrap();
            for (location, value) in row.iter().enumerate() {
                let expected = their_rows.map_or(0.0, |rows| rows[node][location]);
                // pycubexr gives 0 for a counter that has wrapped to just below 2^64.
                let value = if *value == u64::MAX as f64 { 0.0 } else { *value };
                assert!(
                    (value - expected).abs() <= expected.abs() * 1e-14,
                    "{path:?}, {} of node {node}: {value}, not {expected}",
                    metric.unique_name
                );
            }
        }
    }
}

#[test]
fn every_sample_reads_as_with_pycubexr() {
    let Some(folder) = scorep_tests::shared_data("samples/cubex") else { return };
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.iter().for_each(|path| assert_agrees_with_pycubexr(path));
}
