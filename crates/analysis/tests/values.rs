//! A metric gives the same values in each scope, however the file stores them.

use cubex::*;
use scorep_analysis::CallTree;
use scorep_analysis::values::{Scope, Totals, Values};

/// A chain of five with a leaf at each end: deep enough that asking for every inclusive row uses
/// both ways of adding subtrees up. Each has its parent, and its values without and with callees.
const NODES: [(Option<usize>, [u64; 2], [u64; 2]); 7] = [
    (None, [1, 0], [119, 30]),
    (Some(0), [2, 0], [54, 10]),
    (Some(1), [4, 0], [52, 10]),
    (Some(2), [0, 0], [48, 10]),
    (Some(3), [16, 0], [48, 10]),
    (Some(4), [32, 10], [32, 10]),
    (Some(0), [64, 20], [64, 20]),
];

fn expected(node: usize, scope: Scope) -> [u64; 2] {
    if scope == Scope::Exclusive { NODES[node].1 } else { NODES[node].2 }
}

/// Rows of zeros are left out.
fn profile(kind: MetricKind) -> Profile {
    let all = Definitions {
        metrics: vec![Metric::new("items", kind, ValueType::Uint64, "occ")],
        regions: vec![Region::default()],
        call_nodes: NODES.map(|node| CallNode::new(node.0, 0)).into(),
        system_nodes: vec![SystemNode::default()],
        location_groups: vec![LocationGroup::default()],
        locations: vec![Location::default(); 2],
        ..Definitions::default()
    };
    let rows = all.row_order(kind).into_iter().map(|node| expected(node, Scope::stored_by(kind)));
    let (positions, rows): (Vec<_>, Vec<_>) = rows.enumerate().filter(|it| it.1 != [0, 0]).unzip();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::new(file.as_file(), &all).unwrap();
    writer.begin_metric(0, &positions).unwrap();
    writer.write_values(rows.as_flattened()).unwrap();
    writer.finish().unwrap();
    Profile::open(file.path()).unwrap()
}

#[test]
fn rows_and_totals_come_with_or_without_callees() {
    for kind in [MetricKind::Exclusive, MetricKind::Inclusive] {
        let profile = profile(kind);
        let tree = CallTree::new(profile.definitions());
        let (mut values, mut row) = (Values::<u64>::new(&profile, &tree, 0).unwrap(), Vec::new());
        let all = Totals::new(&profile, &tree, 0).unwrap();
        let second = Totals::over(&profile, &tree, 0, &[1]).unwrap();
        for scope in [Scope::Inclusive, Scope::Exclusive, Scope::Inclusive] {
            for node in tree.nodes() {
                let [a, b] = expected(node, scope);
                values.read(node, scope, &mut row).unwrap();
                assert_eq!(row, [a, b], "{kind:?} {scope:?} {node}");
                assert_eq!(
                    [all.get(node, scope), second.get(node, scope)],
                    [(a + b) as f64, b as f64]
                );
            }
        }
    }
}
