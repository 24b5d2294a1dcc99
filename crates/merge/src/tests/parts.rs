//! Builds parts, and reads profiles back, in few words.

use cubex::{Definitions, Profile};
use scorep_model::*;

/// A power of two, so that seconds are exact.
pub const TICKS_PER_SECOND: f64 = 1024.0;

pub fn function(symbol: &str, file: &str) -> Region {
    Region {
        name: Name::Symbol(symbol.into()),
        place: Place::Source(Source::file(file)),
        paradigm: Paradigm::Compiler,
        role: Role::Function,
    }
}

pub fn one_visit(ticks: u64) -> Values {
    Values { visits: 1, ticks, min_ticks: ticks, max_ticks: ticks, ..Values::default() }
}

pub fn call_path(parent: Option<u32>, region: u32, values: Values) -> CallPath {
    CallPath {
        parent,
        region: RegionId(region),
        parameters: Vec::new(),
        values,
        amounts: Vec::new(),
    }
}

/// A process whose program calls each of `regions` once, for a second.
pub fn part(rank: Option<u32>, regions: &[Region]) -> Part {
    let program = Region {
        name: Name::Given("app".into()),
        paradigm: Paradigm::Measurement,
        role: Role::Artificial,
        ..function("", "")
    };
    let count = regions.len() as u32;
    let mut call_paths = vec![call_path(None, 0, one_visit(1024 * u64::from(count + 1)))];
    call_paths.extend((1..=count).map(|region| call_path(Some(0), region, one_visit(1024))));
    Part {
        labels: Default::default(),
        process: Process {
            rank,
            machine: "Linux".into(),
            host: "n0".into(),
            program: Program { path: "/opt/app".into(), arguments: Vec::new() },
            ticks_per_second: TICKS_PER_SECOND,
        },
        regions: [&[program], regions].concat(),
        metrics: Vec::new(),
        locations: vec![Location { kind: ThreadKind::Main, call_paths }],
        notes: Notes::default(),
        trace: None,
    }
}

pub fn job(size: u32, regions: &[Region]) -> Vec<Part> {
    (0..size).map(|rank| part(Some(rank), regions)).collect()
}

/// Such as `app/main/solve`, in pre-order.
pub fn path_names(definitions: &Definitions) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for node in &definitions.call_nodes {
        let name = &definitions.regions[node.region].name;
        names.push(node.parent.map_or(name.clone(), |parent| format!("{}/{name}", names[parent])));
    }
    names
}

/// A row per call node.
pub fn matrix(profile: &Profile, metric: &str) -> Vec<Vec<f64>> {
    let definitions = profile.definitions();
    let mut rows = profile.rows(definitions.find_metric(metric).unwrap()).unwrap();
    let mut matrix = vec![Vec::new(); definitions.call_nodes.len()];
    for (node, row) in matrix.iter_mut().enumerate() {
        rows.read(node, row).unwrap();
    }
    matrix
}
