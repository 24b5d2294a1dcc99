//! Adds up a profile region by region. It holds a row and a few sums per process, never a matrix.

use std::collections::BTreeMap;

use cubex::{Definitions, MetricKind, Profile, ReadError, Region, Rows, ValueType};
use scorep_filter::Filter;

use super::processes::Processes;
use super::trace_size::{PER_USER_METRIC_VALUE, TraceSize};
use super::{Breakdown, Figures, Filtered, RegionScore, Score, filtering};
use crate::region_type::paradigm;
use crate::{RegionType, region_types};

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
    let seconds = exclusive_seconds(profile)?;
    let mut counts = Counts::new(profile, &processes)?;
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
            counts.add(node, per_visit.saturating_add(parameters), size.per_hit, &mut sum)?;
            counts.add_user_metric_values(node, &mut sum)?;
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
        has_hits: counts.hits.is_some(),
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
fn exclusive_seconds(profile: &Profile) -> Result<Vec<f64>, Error> {
    let definitions = profile.definitions();
    let metric = time_metric(definitions)?;
    let is_inclusive = definitions.metrics[metric].kind == MetricKind::Inclusive;
    let (mut rows, mut row) = (profile.rows(metric)?, Vec::<f64>::new());
    let mut seconds = vec![0.0; definitions.call_nodes.len()];
    for (index, node) in definitions.call_nodes.iter().enumerate() {
        if !rows.is_stored(index) {
            continue;
        }
        rows.read(index, &mut row)?;
        seconds[index] = row.iter().sum();
        if !seconds[index].is_finite() {
            return Err(ReadError::Damaged("a time is not a finite number".into()).into());
        }
        if let Some(parent) = node.parent.filter(|_| is_inclusive) {
            seconds[parent] -= seconds[index];
        }
    }
    Ok(seconds)
}

/// Reads visits and hits.
struct Counts<'a> {
    visits: Rows<'a>,
    /// Each is one more piece of a visit in the trace.
    interruptions: Option<Rows<'a>>,
    user_metric_values: Option<Rows<'a>>,
    hits: Option<Rows<'a>>,
    processes: &'a Processes,
    row: Vec<u64>,
}

impl<'a> Counts<'a> {
    fn new(profile: &'a Profile, processes: &'a Processes) -> Result<Self, Error> {
        let definitions = profile.definitions();
        // In the tuple format, a time carries its own count.
        let time = time_metric(definitions)?;
        let tuples = (definitions.metrics[time].value_type == ValueType::TauAtomic).then_some(time);
        let visits = definitions.find_metric("visits").or(tuples);
        let counts = |metric| profile.rows(metric).map(Rows::with_tuple_counts);
        Ok(Self {
            visits: counts(visits.ok_or(Error::MissingMetric("visits"))?)?,
            interruptions: definitions.find_metric("interruptions").map(counts).transpose()?,
            user_metric_values: definitions
                .find_metric("user_metric_values")
                .map(counts)
                .transpose()?,
            hits: definitions.find_metric("hits").map(counts).transpose()?,
            processes,
            row: Vec::new(),
        })
    }

    fn add(
        &mut self,
        node: usize,
        bytes_per_visit: u64,
        bytes_per_hit: u64,
        sum: &mut Sum,
    ) -> Result<(), ReadError> {
        let visits = (Some(&mut self.visits), bytes_per_visit, &mut sum.visits);
        let pieces = (self.interruptions.as_mut(), bytes_per_visit, &mut 0);
        let hits = (self.hits.as_mut(), bytes_per_hit, &mut sum.hits);
        for (rows, bytes, count) in [visits, pieces, hits] {
            if let Some(rows) = rows.filter(|rows| rows.is_stored(node)) {
                rows.read_exclusive(node, &mut self.row)?;
                *count = count.saturating_add(total(&self.row));
                sum.bytes.resize(self.processes.count, 0);
                self.processes.add_row(&self.row, bytes, &mut sum.bytes);
            }
        }
        Ok(())
    }

    fn add_user_metric_values(&mut self, node: usize, sum: &mut Sum) -> Result<(), ReadError> {
        if let Some(rows) = self.user_metric_values.as_mut().filter(|rows| rows.is_stored(node)) {
            rows.read_exclusive(node, &mut self.row)?;
            sum.bytes.resize(self.processes.count, 0);
            self.processes.add_row(&self.row, PER_USER_METRIC_VALUE, &mut sum.bytes);
        }
        Ok(())
    }

    /// The most persistent MPI requests that one process created.
    fn persistent_requests(&mut self, definitions: &Definitions) -> Result<u64, ReadError> {
        let mut sum = Sum::default();
        for (index, node) in definitions.call_nodes.iter().enumerate() {
            let name = definitions.regions[node.region].name.trim_end_matches("_c");
            if name.starts_with("MPI_") && name.ends_with("_init") {
                self.add(index, 1, 0, &mut sum)?;
            }
        }
        Ok(sum.figures().max_buffer)
    }
}

fn total(values: &[u64]) -> u64 {
    values.iter().copied().fold(0, u64::saturating_add)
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
        for (own, &more) in self.bytes.iter_mut().zip(&other.bytes) {
            *own = own.saturating_add(more);
        }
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
