//! Adds up a profile region by region. It holds a row and a few sums per process, never a matrix.

use std::collections::BTreeMap;

use cubex::{Definitions, Profile, ReadError, Region, ValueType};
use scorep_filter::Filter;

use super::processes::Processes;
use super::trace_size::{PER_USER_METRIC_VALUE, TraceSize};
use super::{Breakdown, Figures, Filtered, RegionScore, Score, filtering};
use crate::region_type::paradigm;
use crate::values::{Fold, Scope, Totals, Values};
use crate::{CallTree, RegionType, region_types};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it has no metric '{0}', so it is not the profile of a measurement")]
    MissingMetric(&'static str),
}

/// `counters` is the number of hardware counters that the trace would record.
pub fn score<'a>(
    profile: &'a Profile,
    filter: Option<&Filter>,
    counters: u32,
) -> Result<Score<'a>, Error> {
    let definitions = profile.definitions();
    let processes = Processes::new(definitions);
    let types = region_types(definitions);
    let tree = CallTree::new(definitions);
    let seconds = exclusive_seconds(profile, &tree)?;
    let mut counts = Counts::new(profile, &tree, &processes)?;
    let size = TraceSize::new(definitions, counters, counts.persistent_requests(definitions)?);

    let (mut unfiltered, mut kept, mut dropped) =
        (Sums::default(), Sums::default(), Sum::default());
    let mut regions = Vec::new();
    for (index, nodes) in nodes_by_region(definitions).into_iter().enumerate() {
        let (region, region_type) = (&definitions.regions[index], types[index]);
        let per_visit = size.per_visit(region, region_type);
        let mut sum = Sum::default();
        for node in nodes {
            let call_node = &definitions.call_nodes[node];
            let is_instance = call_node.region != index;
            let parameters = if is_instance { 0 } else { size.per_visit_of_parameters(call_node) };
            counts.add_visits(node, per_visit.saturating_add(parameters), &mut sum)?;
            counts.add_samples_and_metrics(node, size.per_hit, &mut sum)?;
            sum.seconds += seconds[node];
        }
        let is_dropped = filter.is_some_and(|it| filtering::is_dropped(it, region, region_type));
        if sum.visits == 0 && sum.hits == 0 {
            continue;
        }
        unfiltered.add(region_type, &sum);
        match filter {
            Some(_) if is_dropped => dropped.add(&sum),
            Some(_) => kept.add(region_type, &sum),
            None => {}
        }
        let is_filterable = filtering::is_filterable(region, region_type);
        let figures = sum.figures();
        regions.push(RegionScore { region, region_type, figures, is_filterable, is_dropped });
    }
    let unfiltered = unfiltered.breakdown();
    let filtered = filter.map(|_| Filtered { kept: kept.breakdown(), dropped: dropped.figures() });
    let event_bytes = filtered.as_ref().map_or(&unfiltered, |it| &it.kept).all.bytes;
    Ok(Score {
        unfiltered,
        filtered,
        regions,
        has_hits: counts.hits.values.is_some(),
        most_locations: processes.most_locations(),
        trace_bytes: event_bytes.saturating_add(size.framing(definitions, event_bytes)),
    })
}

/// The instances of a dynamic region exist only in the profile, and count as that region.
fn nodes_by_region(definitions: &Definitions) -> Vec<Vec<usize>> {
    let is_instance = |region: &Region| {
        paradigm(region) == "user"
            && ["instance=", "iteration="].iter().any(|start| region.name.starts_with(start))
    };
    let mut nodes = vec![Vec::new(); definitions.regions.len()];
    for (index, node) in definitions.call_nodes.iter().enumerate() {
        let parent = node.parent.filter(|_| is_instance(&definitions.regions[node.region]));
        nodes[parent.map_or(node, |parent| &definitions.call_nodes[parent]).region].push(index);
    }
    nodes
}

fn time_metric(definitions: &Definitions) -> Result<usize, Error> {
    definitions.find_metric("time").ok_or(Error::MissingMetric("time"))
}

/// By call node, summed over all locations.
fn exclusive_seconds(profile: &Profile, tree: &CallTree) -> Result<Vec<f64>, Error> {
    let seconds = Totals::new(profile, tree, time_metric(profile.definitions())?)?.exclusive;
    if !seconds.iter().all(|it| it.is_finite()) {
        return Err(ReadError::Damaged("a time is not a finite number".into()).into());
    }
    Ok(seconds)
}

/// A metric that counts trace records, if the profile has it.
struct Counter<'a> {
    values: Option<Values<'a, u64>>,
    processes: &'a Processes,
    row: Vec<u64>,
}

impl Counter<'_> {
    /// Adds `bytes_each` to `sum` for every record of this node, and returns their number.
    fn add(&mut self, node: usize, bytes_each: u64, sum: &mut Sum) -> Result<u64, ReadError> {
        let Some(values) = self.values.as_mut().filter(|it| it.may_have_own_values(node)) else {
            return Ok(0);
        };
        values.read(node, Scope::Exclusive, &mut self.row)?;
        sum.bytes.resize(self.processes.count, 0);
        self.processes.add_row(&self.row, bytes_each, &mut sum.bytes);
        Ok(total(&self.row))
    }
}

struct Counts<'a> {
    visits: Counter<'a>,
    /// Each is one more piece of a visit in the trace.
    interruptions: Counter<'a>,
    user_metric_values: Counter<'a>,
    hits: Counter<'a>,
}

impl<'a> Counts<'a> {
    fn new(
        profile: &'a Profile,
        tree: &'a CallTree,
        processes: &'a Processes,
    ) -> Result<Self, Error> {
        let definitions = profile.definitions();
        // In the tuple format, a time carries its own count.
        let time = time_metric(definitions)?;
        let tuples = (definitions.metrics[time].value_type == ValueType::TauAtomic).then_some(time);
        let visits = definitions.find_metric("visits").or(tuples);
        let counter = |metric: Option<usize>| {
            let values = metric.map(|metric| Values::new(profile, tree, metric)).transpose();
            values.map(|it| Counter {
                values: it.map(Values::with_tuple_counts),
                processes,
                row: Vec::new(),
            })
        };
        Ok(Self {
            visits: counter(Some(visits.ok_or(Error::MissingMetric("visits"))?))?,
            interruptions: counter(definitions.find_metric("interruptions"))?,
            user_metric_values: counter(definitions.find_metric("user_metric_values"))?,
            hits: counter(definitions.find_metric("hits"))?,
        })
    }

    fn add_visits(&mut self, node: usize, bytes_each: u64, sum: &mut Sum) -> Result<(), ReadError> {
        let visits = self.visits.add(node, bytes_each, sum)?;
        sum.visits = sum.visits.saturating_add(visits);
        self.interruptions.add(node, bytes_each, sum).map(drop)
    }

    fn add_samples_and_metrics(
        &mut self,
        node: usize,
        bytes_per_hit: u64,
        sum: &mut Sum,
    ) -> Result<(), ReadError> {
        let hits = self.hits.add(node, bytes_per_hit, sum)?;
        sum.hits = sum.hits.saturating_add(hits);
        self.user_metric_values.add(node, PER_USER_METRIC_VALUE, sum).map(drop)
    }

    /// The most persistent MPI requests that one process created.
    fn persistent_requests(&mut self, definitions: &Definitions) -> Result<u64, ReadError> {
        let mut sum = Sum::default();
        for (index, node) in definitions.call_nodes.iter().enumerate() {
            let name = definitions.regions[node.region].name.trim_end_matches("_c");
            if name.starts_with("MPI_") && name.ends_with("_init") {
                self.add_visits(index, 1, &mut sum)?;
            }
        }
        Ok(sum.figures().max_buffer)
    }
}

fn total(values: &[u64]) -> u64 {
    Fold::Sum.all(values.iter().copied())
}

#[derive(Default)]
struct Sum {
    /// By process. Empty as long as nothing was added.
    bytes: Vec<u64>,
    visits: u64,
    hits: u64,
    seconds: f64,
}

impl Sum {
    fn add(&mut self, other: &Self) {
        self.bytes.resize(self.bytes.len().max(other.bytes.len()), 0);
        Fold::Sum.rows(&mut self.bytes, &other.bytes);
        self.visits = self.visits.saturating_add(other.visits);
        self.hits = self.hits.saturating_add(other.hits);
        self.seconds += other.seconds;
    }

    fn figures(&self) -> Figures {
        Figures {
            bytes: total(&self.bytes),
            max_buffer: self.bytes.iter().copied().max().unwrap_or(0),
            visits: self.visits,
            hits: self.hits,
            seconds: self.seconds,
        }
    }
}

#[derive(Default)]
struct Sums(BTreeMap<RegionType, Sum>);

impl Sums {
    fn add(&mut self, region_type: RegionType, sum: &Sum) {
        self.0.entry(region_type).or_default().add(sum);
    }

    fn breakdown(&self) -> Breakdown {
        let mut all = Sum::default();
        self.0.values().for_each(|sum| all.add(sum));
        let by_type = self.0.iter().map(|(&region_type, sum)| (region_type, sum.figures()));
        Breakdown { all: all.figures(), by_type: by_type.collect() }
    }
}
