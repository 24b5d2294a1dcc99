//! Reads the results back, and compares them with what was generated.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cubex::Profile;
use otf2::{Definition, LocationRef, MappingType};
use scorep_model::{Values, location_id};

use crate::job::{self, CALL_PATHS, FUNCTIONS, Generated, RANKS_PER_HOST, THREADS};

/// A metric's name, and its value in the file.
type Expected = (&'static str, fn(&Values) -> f64);

const METRICS: [Expected; 6] = [
    ("visits", |it| it.visits as f64),
    ("time", |it| it.ticks as f64 / job::TICKS_PER_SECOND),
    ("min_time", |it| it.min_ticks as f64 / job::TICKS_PER_SECOND),
    ("max_time", |it| it.max_ticks as f64 / job::TICKS_PER_SECOND),
    ("bytes_sent", |it| it.bytes_sent as f64),
    ("bytes_received", |it| it.bytes_received as f64),
];

pub fn results(size: u32, directory: &Path) -> Result<()> {
    let path = directory.join(crate::PROFILE);
    println!("profile-megabytes {}", path.metadata()?.len() as f64 / 1e6);
    profile(size, &Profile::open(&path)?)?;
    trace(size, &otf2::Archive::open(directory.join(crate::ANCHOR))?)
}

/// Compares every value, by a sum for each call path in which each location has its own weight.
/// The generator makes columns and the reader rows, and neither side should hold the matrix.
fn profile(size: u32, profile: &Profile) -> Result<()> {
    let definitions = profile.definitions();
    ensure!(definitions.locations.len() == (size * THREADS) as usize);
    ensure!(definitions.system_nodes.len() == 1 + size.div_ceil(RANKS_PER_HOST) as usize);
    let add = |sum: &mut u64, column: u32, value: f64| {
        *sum = sum.wrapping_add(value.to_bits().wrapping_mul(2 * u64::from(column) + 1));
    };
    let mut expected = vec![[0; METRICS.len()]; CALL_PATHS as usize];
    for column in 0..size * THREADS {
        for (sums, values) in
            expected.iter_mut().zip(job::values(column / THREADS, column % THREADS))
        {
            sums.iter_mut().zip(METRICS).for_each(|(sum, (_, of))| add(sum, column, of(&values)));
        }
    }
    let (paths, mut row) = (generated_paths(profile)?, Vec::new());
    for (index, (name, _)) in METRICS.iter().enumerate() {
        let mut rows =
            profile.rows(definitions.find_metric(name).context("a metric is missing")?)?;
        for (node, &path) in paths.iter().enumerate() {
            rows.read(node, &mut row)?;
            let mut sum = 0;
            (0..).zip(&row).for_each(|(column, &value)| add(&mut sum, column, value));
            ensure!(sum == expected[path as usize][index], "'{name}' is wrong in path {path}");
        }
    }
    Ok(())
}

/// The generator's number of each call node.
fn generated_paths(profile: &Profile) -> Result<Vec<u32>> {
    let (definitions, mut paths) = (profile.definitions(), vec![0]);
    for node in &definitions.call_nodes[1..] {
        let (parent, name) =
            (node.parent.map(|it| paths[it]), &definitions.regions[node.region].name);
        let is_it = |&path: &u32| {
            job::parent(path) == parent && job::function_name(job::function(path)) == *name
        };
        paths.push((1..CALL_PATHS).find(is_it).context("a call path was never generated")?);
    }
    ensure!(paths.len() == CALL_PATHS as usize);
    Ok(paths)
}

/// The last thread of each rank must find its regions, its team and its file through its tables.
fn trace(size: u32, archive: &otf2::Archive) -> Result<()> {
    ensure!(archive.anchor().locations == u64::from(size * THREADS));
    let [mut texts, mut regions, mut files] = [const { Vec::<String>::new() }; 3];
    let (mut groups, mut communicators) = (Vec::new(), Vec::new());
    archive.each_definition(|definition| match definition {
        Definition::Text(it) => texts.push(it.text),
        Definition::Region(it) => regions.push(texts[it.name.0 as usize].clone()),
        Definition::IoRegularFile(it) => files.push(texts[it.name.0 as usize].clone()),
        Definition::Group(it) => groups.push(it.members),
        Definition::Comm(it) => communicators.push(it.group.0 as usize),
        _ => {}
    })?;
    for rank in 0..size {
        let local = archive.local_definitions(LocationRef(location_id(Some(rank), THREADS - 1)))?;
        // A table that would change no id is left out.
        let global = |kind, id: u32| {
            let table = local.mappings.iter().find(|it| it.0 == kind);
            table.map_or(id.into(), |(_, map)| map.global(id.into())) as usize
        };
        for function in 0..FUNCTIONS {
            let id = global(MappingType::REGION, Generated { rank, size }.region_id(function).0);
            ensure!(regions[id] == job::function_name(function));
        }
        // The threads of the job are in the order of their ids.
        let team = (0..THREADS).map(|thread| u64::from(thread * size + rank));
        ensure!(team.eq(groups[communicators[global(MappingType::COMM, 3)]].iter().copied()));
        ensure!(files[global(MappingType::IO_FILE, 4)] == format!("output.{rank}"));
    }
    Ok(())
}
