//! Metrics around the 8 GiB that a plain tar header can state. The files are nearly all holes.

use std::fs::File;
use std::process::Command;

use cubex::*;

use crate::definitions;

const LOCATIONS: usize = 1 << 15;

#[test]
fn a_metric_keeps_its_values_on_either_side_of_8_gib() {
    let mut all = definitions();
    all.metrics = ["large", "after"]
        .map(|name| Metric::new(name, MetricKind::Exclusive, ValueType::Uint64, "occ"))
        .into();
    all.call_nodes = vec![CallNode::new(None, 0)];
    all.call_nodes.resize(1 << 15, CallNode::new(Some(0), 1));
    all.locations.resize(LOCATIONS, Location::default());
    for (rows, is_extended) in [((1 << 15) - 1, false), (1 << 15, true)] {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("profile.cubex");
        let (file, positions) = (File::create(&path).unwrap(), [(0..rows).collect(), vec![5]]);
        let mut writer = ScatteredWriter::new(file, &all, &positions).unwrap();
        writer.write_values(1, 0, LOCATIONS - 2, [3_u64, 4].into_iter()).unwrap();
        writer.write_values(0, rows - 1, LOCATIONS - 2, [1_u64, 2].into_iter()).unwrap();
        writer.finish().unwrap();

        let profile = Profile::open(&path).unwrap();
        let end_of_row = |metric, node| {
            let mut row = Vec::<u64>::new();
            profile.rows(metric).unwrap().read(node, &mut row).unwrap();
            row.split_off(LOCATIONS - 3)
        };
        assert_eq!([end_of_row(0, rows - 1), end_of_row(1, 5)], [[0, 1, 2], [0, 3, 4]]);

        let mut archive = tar::Archive::new(File::open(&path).unwrap());
        let mut data = archive.entries_with_seek().unwrap().nth(1).unwrap().unwrap();
        assert_eq!(data.pax_extensions().unwrap().is_some(), is_extended);
        let listed = Command::new("tar").arg("-tvf").arg(&path).output().unwrap();
        assert!(listed.status.success() && listed.stderr.is_empty(), "{listed:?}");
        let (size, listed) = (10 + 8 * rows * LOCATIONS, String::from_utf8(listed.stdout).unwrap());
        assert!(listed.contains(&format!(" {size} ")) && listed.lines().count() == 5, "{listed}");
    }
}
