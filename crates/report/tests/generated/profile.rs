//! Writes a profile from a list of call paths.

use std::fs::File;
use std::path::Path;

use cubex::*;
use scorep_report::{Experiment, Files, Report};

/// A path such as `main/solve/MPI_Recv`, its visits where it has time, and its own time by location.
/// A name that ends in `*` is throttled.
pub type Row<'a> = (&'a str, u64, &'a [f64]);

/// `locations` has a word per rank and a letter per location: master, worker, pthread or stream.
pub fn report(locations: &str, rows: &[Row]) -> Report {
    let directory = tempfile::tempdir().unwrap();
    write(&directory.path().join("profile.cubex"), locations, rows, MetricKind::Inclusive);
    read(directory.path())
}

pub fn read(path: &Path) -> Report {
    Report::new(&Experiment::open(Files::find(Some(path)).unwrap()).unwrap()).unwrap()
}

pub fn write(path: &Path, locations: &str, rows: &[Row], time_kind: MetricKind) {
    write_as(path, locations, rows, "time", time_kind);
}

/// The times go into the metric `name`.
pub fn write_as(path: &Path, locations: &str, rows: &[Row], name: &str, time_kind: MetricKind) {
    let mut definitions = Definitions {
        metrics: vec![
            Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ"),
            Metric::new(name, time_kind, ValueType::Double, "sec"),
        ],
        system_nodes: vec![SystemNode { name: "node a".into(), ..SystemNode::default() }],
        ..Definitions::default()
    };
    add_locations(&mut definitions, locations);
    let mut times: Vec<_> = rows.iter().map(|row| row.2.to_vec()).collect();
    for (path, ..) in rows {
        let (caller, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (parent, region) = (rows.iter().position(|row| row.0 == caller), region(name));
        if !definitions.regions.contains(&region) {
            definitions.regions.push(region.clone());
        }
        let region = definitions.regions.iter().position(|it| *it == region).unwrap();
        definitions.call_nodes.push(CallNode::new(parent, region));
    }
    for (node, call) in definitions.call_nodes.iter().enumerate().rev() {
        if let Some(parent) = call.parent.filter(|_| time_kind == MetricKind::Inclusive) {
            let own = times[node].clone();
            times[parent].iter_mut().zip(own).for_each(|(sum, time)| *sum += time);
        }
    }
    let mut writer = Writer::new(File::create(path).unwrap(), &definitions).unwrap();
    let all: Vec<_> = (0..rows.len()).collect();
    writer.begin_metric(0, &all).unwrap();
    for (_, visits, own) in definitions.row_order(MetricKind::Exclusive).iter().map(|&at| rows[at])
    {
        let row: Vec<_> = own.iter().map(|&time| if time > 0.0 { visits } else { 0 }).collect();
        writer.write_values(&row).unwrap();
    }
    writer.begin_metric(1, &all).unwrap();
    for node in definitions.row_order(time_kind) {
        writer.write_values(&times[node]).unwrap();
    }
    writer.finish().unwrap();
}

fn region(name: &str) -> Region {
    let prefixes = [
        ("MPI_", "mpi"),
        ("!$omp", "openmp"),
        ("cu", "cuda"),
        ("fwrite", "io"),
        ("pthread_", "pthread"),
    ];
    let library = prefixes.iter().find(|(prefix, _)| name.starts_with(prefix));
    let throttled = name.ends_with('*').then(|| Attribute::new(THROTTLED_ATTRIBUTE, "true"));
    Region {
        name: name.trim_end_matches('*').into(),
        paradigm: library.map_or("compiler", |it| it.1).into(),
        role: "function".into(),
        file: library.map_or("/src/app.c", |it| it.1).into(),
        first_line: library.is_none().then_some(name.len() as u32),
        attributes: Vec::from_iter(throttled),
        ..Region::default()
    }
}

fn add_locations(definitions: &mut Definitions, locations: &str) {
    for (group, letters) in locations.split(' ').enumerate() {
        let (name, rank, kind) = (format!("MPI Rank {group}"), group as i64, "process".into());
        definitions.location_groups.push(LocationGroup { name, rank, kind, ..Default::default() });
        for (rank, letter) in (0..).zip(letters.chars()) {
            let (name, kind) = match letter {
                'm' => ("Master thread", "thread"),
                'w' => ("OMP thread", "thread"),
                'p' => ("Pthread thread", "thread"),
                _ => ("CUDA[0:7]", "accelerator stream"),
            };
            let (name, kind) = (name.into(), kind.into());
            definitions.locations.push(Location { group, name, rank, kind, attributes: vec![] });
        }
    }
}

#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
