//! The call trees of the profile and of the trace's analysis, with their metrics.

use std::collections::BTreeMap;

use cubex::{CallNode, Definitions, MetricKind, ParameterValue, Profile, ReadError, ValueType};
use scorep_analysis::CallTree;
use scorep_analysis::hierarchy::{Hierarchy, Remapped};
use scorep_analysis::values::{Fold, Scope, Values};
use scorep_report::Waits;
use scorep_waits::{Metric as WaitMetric, Unit};
use serde::Serialize;

use crate::metrics::{Description, Metric, Reader};
use crate::regions::Regions;

/// How many values by location a tree's first metric may keep, and all its others together.
const CELLS: usize = 100_000;

/// What is left when callees are subtracted from a caller that has no time of its own.
const ROUNDING: f64 = 1e-11;

#[derive(Serialize)]
pub(crate) struct Place {
    pub process: usize,
    pub name: String,
}

#[derive(Serialize)]
pub(crate) struct Tree {
    title: &'static str,
    parents: Vec<i64>,
    regions: Vec<usize>,
    parameters: BTreeMap<usize, String>,
    pub sites: BTreeMap<usize, (String, u32)>,
    processes: Vec<String>,
    locations: Vec<Place>,
    /// Time comes first, if there is any.
    pub metrics: Vec<Metric>,
}

/// Where the values of a profile's metric come from.
#[derive(Clone, Copy)]
enum Source {
    Stored(usize),
    Hierarchy(usize),
}

pub(crate) fn of_profile(profile: &Profile, regions: &mut Regions) -> Result<Tree, ReadError> {
    let definitions = profile.definitions();
    let (tree, hierarchy) = (CallTree::new(definitions), Hierarchy::new(definitions));
    let mut remapped = Remapped::new(profile, &tree, &hierarchy, false)?;
    let mut sources = Vec::new();
    for (index, metric) in hierarchy.metrics().iter().enumerate() {
        let depth = std::iter::successors(metric.parent, |&it| hierarchy.metrics()[it].parent);
        let stored = remapped.copy_of(index).or(definitions.find_metric(&metric.unique_name));
        let source = stored.map_or(Source::Hierarchy(index), Source::Stored);
        let metric = stored.map_or(metric, |stored| &definitions.metrics[stored]);
        sources.push((describe(metric, depth.count()), source));
    }
    for (index, metric) in definitions.metrics.iter().enumerate() {
        if hierarchy.find(&metric.unique_name).is_none() {
            sources.push((describe(metric, 0), Source::Stored(index)));
        }
    }
    sources.retain(|&(_, source)| match source {
        Source::Stored(index) => is_plain_number(&definitions.metrics[index]),
        Source::Hierarchy(_) => true,
    });
    let metrics = measure(definitions, &tree, sources, |source, job| match source {
        Source::Stored(index) => {
            let mut values = Values::<f64>::new(profile, &tree, index)?;
            job(&mut |node, row| {
                if !values.may_have_own_values(node) {
                    return Ok(false);
                }
                values.read(node, Scope::Exclusive, row).map(|()| drop_rounding(row))
            })
        }
        Source::Hierarchy(index) => job(&mut |node, row| {
            if !remapped.may_have_values(index, node)? {
                return Ok(false);
            }
            remapped.read(index, node, row).map(|()| drop_rounding(row))
        }),
    })?;
    Ok(Tree::new("Profile", definitions, metrics, regions))
}

pub(crate) fn of_waits(waits: &Waits, regions: &mut Regions) -> Result<Tree, ReadError> {
    let definitions = &waits.analysis.definitions;
    let shown = WaitMetric::ALL.iter().copied();
    let shown = shown.filter(|it| !matches!(it, WaitMetric::InclusiveTime | WaitMetric::Busy));
    let sources = shown.map(|metric| {
        let unit = match metric.unit() {
            Unit::Seconds => "sec",
            Unit::Count => "occ",
            Unit::Bytes => "bytes",
        };
        let name = if metric == WaitMetric::Time { "Time in the trace" } else { metric.title() };
        let (key, name, unit) =
            (format!("trace:{}", metric.unique_name()), name.into(), unit.into());
        (Description { key, name, unit, depth: 0, fold: Fold::Sum, nests: true }, metric)
    });
    let tree = CallTree::new(definitions);
    let metrics = measure(definitions, &tree, sources.collect(), |metric, job| {
        job(&mut |node, row| {
            let cells = waits.values.row(metric, node);
            if !cells.is_empty() {
                *row = vec![0.0; definitions.locations.len()];
                cells.iter().for_each(|cell| row[cell.location] = cell.value);
            }
            Ok(!cells.is_empty())
        })
    })?;
    Ok(Tree::new("Analysis of the trace", definitions, metrics, regions))
}

fn describe(metric: &cubex::Metric, depth: usize) -> Description {
    Description {
        key: format!("profile:{}", metric.unique_name),
        name: metric.display_name.clone(),
        unit: metric.unit.clone(),
        depth,
        fold: Fold::of(&metric.value_type),
        nests: metric.kind != MetricKind::Simple,
    }
}

fn is_plain_number(metric: &cubex::Metric) -> bool {
    !metric.kind.is_derived() && !matches!(metric.value_type, ValueType::Other(_))
}

/// Returns whether anything is left.
fn drop_rounding(row: &mut [f64]) -> bool {
    row.iter_mut().filter(|it| it.abs() < ROUNDING).for_each(|value| *value = 0.0);
    row.iter().any(|&value| value != 0.0)
}

type Job<'a> = dyn FnMut(&mut Reader) -> Result<(), ReadError> + 'a;

/// Reads each source twice: the totals say which metrics and rows are worth their room.
fn measure<S: Copy>(
    definitions: &Definitions,
    tree: &CallTree,
    sources: Vec<(Description, S)>,
    mut with_reader: impl FnMut(S, &mut Job) -> Result<(), ReadError>,
) -> Result<Vec<Metric>, ReadError> {
    let mut metrics = Vec::new();
    for (description, source) in sources {
        with_reader(source, &mut |read| {
            metrics.extend(Metric::new(description.clone(), tree, read)?.map(|it| (it, source)));
            Ok(())
        })?;
    }
    let (width, others) = (definitions.locations.len(), metrics.len().saturating_sub(1));
    let rows = CELLS / width.max(1);
    for (index, (metric, source)) in metrics.iter_mut().enumerate() {
        let count = if index == 0 { rows.max(1) } else { rows / others };
        with_reader(*source, &mut |read| metric.add_rows(count, tree, width, read))?;
    }
    Ok(metrics.into_iter().map(|(metric, _)| metric).collect())
}

impl Tree {
    fn new(
        title: &'static str,
        definitions: &Definitions,
        metrics: Vec<Metric>,
        regions: &mut Regions,
    ) -> Self {
        let nodes = || definitions.call_nodes.iter();
        let site = |node: &CallNode| Some((node.file.clone(), node.line.filter(|&it| it > 0)?));
        let locations = definitions.locations.iter();
        Self {
            title,
            parents: nodes().map(|node| node.parent.map_or(-1, |it| it as i64)).collect(),
            regions: nodes().map(|node| regions.index(&definitions.regions[node.region])).collect(),
            parameters: (0..).zip(nodes()).filter_map(|(at, it)| Some((at, label(it)?))).collect(),
            sites: (0..).zip(nodes()).filter_map(|(at, it)| Some((at, site(it)?))).collect(),
            processes: process_names(definitions),
            locations: locations
                .map(|it| Place { process: it.group, name: it.name.clone() })
                .collect(),
            metrics,
        }
    }
}

pub(crate) fn process_names(definitions: &Definitions) -> Vec<String> {
    let groups = definitions.location_groups.iter().enumerate();
    groups.map(|(index, group)| process_name(&group.name, index)).collect()
}

pub(crate) fn process_name(name: &str, index: usize) -> String {
    if name.is_empty() { format!("Process {index}") } else { name.into() }
}

fn label(node: &CallNode) -> Option<String> {
    let parameters = node.parameters.iter().map(|it| match &it.value {
        ParameterValue::Number(number) => format!("{}={number}", it.key),
        ParameterValue::Text(text) => format!("{}={text}", it.key),
    });
    parameters.reduce(|all, next| all + ", " + &next)
}
