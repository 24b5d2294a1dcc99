//! Adds the profile of the late parts to the stored one, row by row.

use std::fs::File;
use std::io;

use cubex::{
    Attribute, CallNode, Definitions, Location, LocationGroup, Metric, Profile, Region,
    THROTTLED_ATTRIBUTE, Value, ValueType, Writer,
};
use rustc_hash::FxHashMap;
use scorep_model::RegionId;

use crate::profile::definitions::process_by_thread;

#[derive(Debug, thiserror::Error)]
pub enum SumError {
    #[error("the profile has no {0}, so they belong to another run")]
    Foreign(String),
    #[error("no temporary file can be made ({0}); set TMPDIR to a writable directory")]
    Scratch(#[from] io::Error),
    #[error(transparent)]
    Merge(#[from] crate::Error),
    #[error(transparent)]
    Read(#[from] cubex::ReadError),
    #[error(transparent)]
    Write(#[from] cubex::WriteError),
}

pub fn write_sum(stored: &Profile, late: &Profile, output: File) -> Result<(), SumError> {
    let mut definitions = stored.definitions().clone();
    let regions = add_regions(&mut definitions.regions, &late.definitions().regions);
    let late_nodes = add_call_nodes(&mut definitions.call_nodes, late.definitions(), &regions);
    let late_columns = add_locations(&mut definitions, late.definitions())?;
    let is_new = |it: &&Metric| stored.definitions().find_metric(&it.unique_name).is_none();
    definitions.metrics.extend(late.definitions().metrics.iter().filter(is_new).cloned());
    // New threads have a place in the first topology, and in none that the program defined.
    let of_program = definitions.topologies.iter().skip(1).cloned();
    definitions.topologies =
        [process_by_thread(&definitions)].into_iter().chain(of_program).collect();

    let sum = Sum { stored, late, definitions: &definitions, late_nodes, late_columns };
    let mut writer = Writer::new(output, &definitions)?;
    for (id, metric) in definitions.metrics.iter().enumerate() {
        match metric.value_type {
            ValueType::Uint64 => sum.write_metric(&mut writer, id, u64::saturating_add),
            ValueType::Int64 => sum.write_metric(&mut writer, id, i64::saturating_add),
            ValueType::MinDouble => sum.write_metric(&mut writer, id, shortest),
            ValueType::MaxDouble => sum.write_metric(&mut writer, id, f64::max),
            _ => sum.write_metric(&mut writer, id, |a: f64, b| a + b),
        }?;
    }
    writer.finish()?;
    Ok(())
}

/// Zero stands for no visit.
fn shortest(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { a + b } else { a.min(b) }
}

/// Returns the index in `regions` of each late region.
fn add_regions(regions: &mut Vec<Region>, late: &[Region]) -> Vec<usize> {
    // As `NamedRegion::identity`.
    let identity = |it: &Region| {
        (it.name.clone(), it.file.clone(), it.first_line, it.paradigm.clone(), it.role.clone())
    };
    let known: FxHashMap<_, _> = regions.iter().map(identity).zip(0..).collect();
    let mut indices = vec![RegionId::PROGRAM.index()];
    for region in &late[1..] {
        let index = known.get(&identity(region)).copied().unwrap_or_else(|| {
            regions.push(region.clone());
            regions.len() - 1
        });
        if region.is_throttled() && !regions[index].is_throttled() {
            regions[index].attributes.push(Attribute::new(THROTTLED_ATTRIBUTE, "true"));
        }
        indices.push(index);
    }
    indices
}

/// Returns the late call node, if any, that belongs to each of `nodes`.
fn add_call_nodes(
    nodes: &mut Vec<CallNode>,
    late: &Definitions,
    regions: &[usize],
) -> FxHashMap<usize, usize> {
    let identity = |it: &CallNode| (it.parent, it.region, format!("{:?}", it.parameters));
    let known: FxHashMap<_, _> = nodes.iter().map(identity).zip(0..).collect();
    let mut indices: Vec<usize> = Vec::new();
    for node in &late.call_nodes {
        let (parent, region) = (node.parent.map(|parent| indices[parent]), regions[node.region]);
        let node = CallNode { parent, region, ..node.clone() };
        indices.push(known.get(&identity(&node)).copied().unwrap_or_else(|| {
            nodes.push(node);
            nodes.len() - 1
        }));
    }
    indices.into_iter().zip(0..).collect()
}

/// Returns the column of each late location. Threads that started late get the last columns.
fn add_locations(all: &mut Definitions, late: &Definitions) -> Result<Vec<usize>, SumError> {
    // A context's attribute names its process.
    let identity =
        |it: &LocationGroup| (it.name.clone(), it.attributes.first().map(|it| it.value.clone()));
    let mut groups: FxHashMap<_, usize> =
        all.location_groups.iter().map(identity).zip(0..).collect();
    let mut last_rank = all.location_groups.iter().map(|it| it.rank).max().unwrap_or(0);
    for group in &late.location_groups {
        let (key, creator) = (identity(group), identity(group).1.map(|name| (name, None)));
        if let Some(&process) = creator.and_then(|it| groups.get(&it))
            && !groups.contains_key(&key)
        {
            last_rank += 1;
            let system_node = all.location_groups[process].system_node;
            groups.insert(key, all.location_groups.len());
            all.location_groups.push(LocationGroup {
                system_node,
                rank: last_rank,
                ..group.clone()
            });
        }
    }
    let mut thread_counts = vec![0; all.location_groups.len()];
    // Threads of one process may share a name; they then pair up in order.
    let mut unclaimed: FxHashMap<(usize, String), Vec<usize>> = FxHashMap::default();
    for (column, location) in all.locations.iter().enumerate().rev() {
        unclaimed.entry((location.group, location.name.clone())).or_default().push(column);
        thread_counts[location.group] += 1;
    }
    let mut columns = Vec::new();
    for location in &late.locations {
        let process = identity(&late.location_groups[location.group]);
        let &group = groups.get(&process).ok_or(SumError::Foreign(process.0))?;
        let known = unclaimed.get_mut(&(group, location.name.clone())).and_then(Vec::pop);
        columns.push(known.unwrap_or_else(|| {
            all.locations.push(Location { group, rank: thread_counts[group], ..location.clone() });
            thread_counts[group] += 1;
            all.locations.len() - 1
        }));
    }
    Ok(columns)
}

/// The stored profile's call nodes and locations keep their indices in `definitions`.
struct Sum<'a> {
    stored: &'a Profile,
    late: &'a Profile,
    definitions: &'a Definitions,
    late_nodes: FxHashMap<usize, usize>,
    late_columns: Vec<usize>,
}

impl Sum<'_> {
    fn write_metric<T: Value>(
        &self,
        writer: &mut Writer<File>,
        id: usize,
        combine: fn(T, T) -> T,
    ) -> Result<(), SumError> {
        let metric = &self.definitions.metrics[id];
        let is_stored = id < self.stored.definitions().metrics.len();
        let mut stored = is_stored.then(|| self.stored.rows(id)).transpose()?;
        let late_id = self.late.definitions().find_metric(&metric.unique_name);
        let mut late = late_id.map(|id| self.late.rows(id)).transpose()?;
        let is_old = |node: usize| node < self.stored.definitions().call_nodes.len();

        let has_row = |&(_, node): &(usize, usize)| {
            let late_row = late.as_ref().zip(self.late_nodes.get(&node));
            is_old(node) && stored.as_ref().is_some_and(|stored| stored.is_stored(node))
                || late_row.is_some_and(|(late, &node)| late.is_stored(node))
        };
        let order = self.definitions.row_order(metric.kind).into_iter().enumerate();
        let (positions, nodes): (Vec<_>, Vec<_>) = order.filter(has_row).unzip();
        writer.begin_metric(id, &positions)?;

        let (mut row, mut late_row) = (Vec::new(), Vec::new());
        for node in nodes {
            row.clear();
            if let Some(stored) = stored.as_mut().filter(|_| is_old(node)) {
                stored.read(node, &mut row)?;
            }
            row.resize(self.definitions.locations.len(), T::default());
            if let Some((late, &late_node)) = late.as_mut().zip(self.late_nodes.get(&node)) {
                late.read(late_node, &mut late_row)?;
                for (&column, &value) in self.late_columns.iter().zip(&late_row) {
                    row[column] = combine(row[column], value);
                }
            }
            writer.write_values(&row)?;
        }
        Ok(())
    }
}
