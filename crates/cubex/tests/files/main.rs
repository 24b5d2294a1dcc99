//! Writes profiles and reads them back, whole and damaged.

mod damage;
mod foreign;
mod large;
mod refusals;
mod round_trip;

use std::io::Write;

use cubex::*;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Visits and time of a root and its two children, on two locations.
fn definitions() -> Definitions {
    let region = |name: &str| Region { name: name.into(), ..Region::default() };
    Definitions {
        metrics: vec![
            Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ"),
            Metric::new("time", MetricKind::Inclusive, ValueType::Double, "sec"),
        ],
        regions: ["main", "left", "right"].map(region).into(),
        call_nodes: vec![
            CallNode::new(None, 0),
            CallNode::new(Some(0), 1),
            CallNode::new(Some(0), 2),
        ],
        system_nodes: vec![SystemNode::default()],
        location_groups: vec![LocationGroup::default()],
        locations: vec![Location::default(); 2],
        ..Definitions::default()
    }
}

const VISITS: [u64; 6] = [1, 1, 5, 0, 7, 8];
const TIMES: [f64; 6] = [10.0, 20.0, 1.0, 0.0, 2.0, 4.0];

fn write(definitions: &Definitions) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), definitions).unwrap();
    writer.begin_metric(0, &[0, 1, 2]).unwrap();
    writer.write_values(&VISITS).unwrap();
    writer.begin_metric(1, &[0, 1, 2]).unwrap();
    writer.write_values(&TIMES).unwrap();
    writer.finish().unwrap()
}

fn open(bytes: &[u8]) -> Result<Profile, ReadError> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    Profile::open(file.path())
}

/// All values of a metric, call node by call node.
fn values<T: Value>(profile: &Profile, metric: usize) -> Result<Vec<T>, ReadError> {
    let (mut rows, mut row, mut all) = (profile.rows(metric)?, Vec::new(), Vec::new());
    for node in 0..profile.definitions().call_nodes.len() {
        rows.read(node, &mut row)?;
        all.extend(&row);
    }
    Ok(all)
}

/// The sample as another program would pack it, after `edit` has had each member by name.
fn repacked(edit: impl Fn(&str, Vec<u8>) -> Option<Vec<u8>>) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for entry in tar::Archive::new(&write(&definitions())[..]).entries().unwrap() {
        let (mut entry, mut content) = (entry.unwrap(), Vec::new());
        std::io::copy(&mut entry, &mut content).unwrap();
        let mut header = entry.header().clone();
        if let Some(content) = edit(entry.path().unwrap().to_str().unwrap(), content) {
            header.set_size(content.len() as u64);
            header.set_cksum();
            builder.append(&header, &content[..]).unwrap();
        }
    }
    builder.into_inner().unwrap()
}

fn with_member(member: &str, edit: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    repacked(|name, content| Some(if name == member { edit(content) } else { content }))
}

fn with_anchor_text(from: &str, to: &str) -> Vec<u8> {
    with_member("anchor.xml", |xml| {
        let xml = String::from_utf8(xml).unwrap();
        assert!(xml.contains(from), "no {from} in {xml}");
        xml.replacen(from, to, 1).into()
    })
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The sample's visits as a member with compressed rows.
fn compressed_visits() -> Vec<u8> {
    let (mut table, mut rows) = (vec![3_u64], Vec::new());
    for (index, row) in VISITS.chunks(2).enumerate() {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        row.iter().for_each(|value| encoder.write_all(&value.to_le_bytes()).unwrap());
        let packed = encoder.finish().unwrap();
        table.extend([16 * index, rows.len(), packed.len()].map(|number| number as u64));
        rows.extend(packed);
    }
    let table: Vec<u8> = table.into_iter().flat_map(u64::to_le_bytes).collect();
    [b"ZCUBEX.DATA", &table[..], &rows].concat()
}
