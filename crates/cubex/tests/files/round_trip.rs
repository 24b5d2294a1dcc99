//! What is written is what is read.

use cubex::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{definitions, open, seeded, values, write};

/// Text that XML can hold anywhere, rich in what it must escape.
fn text() -> impl Strategy<Value = String> {
    "([a-z <>&'\"é√😀;#]|&amp;|]]>|<!--){1,8}"
}

/// The parents of a tree whose nodes are numbered in pre-order.
fn tree() -> impl Strategy<Value = Vec<Option<usize>>> {
    vec(any::<Index>(), 0..20).prop_map(|choices| {
        let (mut parents, mut path) = (vec![None], vec![0]);
        for choice in choices {
            path.truncate(choice.index(path.len()) + 1);
            parents.push(path.last().copied());
            path.push(parents.len() - 1);
        }
        parents
    })
}

fn filled(texts: &[String], parents: &[Option<usize>], locations: usize) -> Definitions {
    let text = |index: usize| texts[index % texts.len()].clone();
    let attributes = |index| vec![Attribute::new(text(index), text(index + 1))];
    let mut all = definitions();
    all.mirrors = vec![text(0)];
    all.metrics[1].parent = Some(0);
    all.metrics[1].description = text(1);
    let region = |index| Region {
        name: text(index),
        mangled_name: text(index + 1),
        paradigm: text(index + 2),
        file: text(index + 3),
        first_line: Some(index as u32),
        attributes: attributes(index),
        ..Region::default()
    };
    all.regions = (0..texts.len()).map(region).collect();
    let node = |(index, &parent): (usize, _)| CallNode {
        file: text(index),
        line: Some(7),
        parameters: [ParameterValue::Text(text(index)), ParameterValue::Number(-1.5)]
            .map(|value| Parameter { key: text(index + 1), value })
            .into(),
        attributes: attributes(index),
        ..CallNode::new(parent, index % texts.len())
    };
    all.call_nodes = parents.iter().enumerate().map(node).collect();
    all.system_nodes.push(SystemNode { parent: Some(0), name: text(2), ..SystemNode::default() });
    let group = LocationGroup { system_node: 1, name: text(3), rank: 1, ..Default::default() };
    all.location_groups.push(group);
    // The groups alternate, so the order of the document is not that of the rows.
    let location = |at| Location { group: at % 2, name: text(at), ..Location::default() };
    all.locations = (0..locations).map(location).collect();
    all.topologies = vec![Topology {
        name: text(4),
        dimensions: vec![Dimension { name: text(5), size: 9, periodic: true }],
        coordinates: vec![Coordinate { location: 0, position: vec![8] }],
    }];
    all
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn definitions_survive(texts in vec(text(), 1..7), parents in tree(), locations in 1..6_usize) {
        let written = filled(&texts, &parents, locations);
        let bytes = Writer::new(Vec::new(), &written).unwrap().finish().unwrap();
        let mut read = open(&bytes).unwrap().definitions().clone();
        read.attributes.retain(|attribute| !attribute.key.starts_with("Cube"));
        prop_assert_eq!(read, written);
    }

    #[test]
    fn sparse_values_survive(
        parents in tree(),
        rows in vec(proptest::option::of(any::<[u64; 3]>()), 20),
        is_inclusive: bool,
    ) {
        let mut written = filled(&["a".into()], &parents, 3);
        let kind = if is_inclusive { MetricKind::Inclusive } else { MetricKind::Exclusive };
        written.metrics[0].kind = kind;
        let order = written.row_order(kind);
        let positions: Vec<_> = (0..order.len()).filter(|&at| rows[order[at]].is_some()).collect();
        let mut writer = Writer::new(Vec::new(), &written).unwrap();
        writer.begin_metric(0, &positions).unwrap();
        for row in order.iter().filter_map(|&node| rows[node]) {
            writer.write_values(&row).unwrap();
        }
        let profile = open(&writer.finish().unwrap()).unwrap();
        let expected = rows[..order.len()].iter().flat_map(|row| row.unwrap_or_default());
        prop_assert_eq!(values::<u64>(&profile, 0).unwrap(), expected.collect::<Vec<_>>());
        prop_assert!(values::<f64>(&profile, 1).unwrap().iter().all(|&time| time == 0.0));
    }
}

#[test]
fn characters_that_xml_cannot_hold_are_replaced() {
    let mut written = definitions();
    written.regions[1].name = "a\0b\x1b[0m\r\u{ffff}\tc\nd".into();
    written.regions[1].file = "a\x01b\tc\nd".into();
    let profile = open(&write(&written)).unwrap();
    let region = &profile.definitions().regions[1];
    assert_eq!(region.name, "a\u{fffd}b\u{fffd}[0m\u{fffd}\u{fffd}\tc\nd");
    // XML turns white space in attributes into spaces.
    assert_eq!(region.file, "a\u{fffd}b c d");
}

#[test]
fn a_very_deep_call_tree_needs_no_stack() {
    let mut written = definitions();
    written.call_nodes = (0..50_000_usize).map(|at| CallNode::new(at.checked_sub(1), 0)).collect();
    let profile = open(&write(&written)).unwrap();
    assert!(profile.definitions().call_nodes == written.call_nodes);
}

#[test]
fn no_member_fills_its_last_block() {
    let mut written = definitions();
    for _ in 0..512 {
        written.regions[0].description.push('x');
        for entry in tar::Archive::new(&write(&written)[..]).entries().unwrap() {
            assert_ne!(entry.unwrap().size() % 512, 0);
        }
    }
}
