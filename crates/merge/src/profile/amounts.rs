//! The metrics that only some runs have, and their sparse values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cubex::MetricKind;
use rustc_hash::{FxHashMap, FxHashSet};
use scorep_model::{Location, Metric, MetricId, Number, ValueType};
use serde::{Deserialize, Serialize};

use super::call_tree::Rows;
use crate::numbering::Numbering;

fn kind(metric: &Metric) -> MetricKind {
    match metric.value_type {
        ValueType::Inclusive(_) => MetricKind::Inclusive,
        _ => MetricKind::Exclusive,
    }
}

/// Equal for the metrics that are one in the profile.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity(String, ValueType);

impl Identity {
    pub fn of(metric: &Metric) -> Self {
        Self(metric.name.clone(), metric.value_type)
    }
}

/// A metric with the positions of the rows in which it has a value.
#[derive(Serialize, Deserialize)]
pub struct Used {
    pub metric: Metric,
    pub positions: BTreeSet<usize>,
}

/// The amounts that one rank owns.
#[derive(Default)]
pub struct OwnAmounts {
    metrics: Vec<Metric>,
    /// By the row's position and the column.
    bits: FxHashMap<Identity, BTreeMap<(usize, usize), u64>>,
}

impl OwnAmounts {
    pub fn define(&mut self, metrics: &[Metric]) {
        for metric in metrics {
            self.bits.entry(Identity::of(metric)).or_insert_with(|| {
                self.metrics.push(metric.clone());
                BTreeMap::new()
            });
        }
    }

    /// `rows` are those of the location's call paths.
    pub fn add_location(
        &mut self,
        metrics: &[Metric],
        tree: &Location,
        rows: &[Rows],
        column: usize,
    ) {
        // Children come first here, so a call path has their sums when its turn comes.
        let mut of_children: FxHashMap<usize, Vec<(MetricId, u64)>> = FxHashMap::default();
        for (index, (path, &rows)) in tree.call_paths.iter().zip(rows).enumerate().rev() {
            let below = of_children.remove(&index).unwrap_or_default();
            for &(id, bits) in path.amounts.iter().chain(&below) {
                let metric = &metrics[id.0 as usize];
                self.add(metric, rows, column, bits);
                if let Some(parent) = path.parent.filter(|_| kind(metric) == MetricKind::Inclusive)
                {
                    let sums = of_children.entry(parent as usize).or_default();
                    match sums.iter_mut().find(|(known, _)| *known == id) {
                        Some((_, sum)) => *sum = metric.value_type.combine(*sum, bits),
                        None => sums.push((id, bits)),
                    }
                }
            }
        }
    }

    fn add(&mut self, metric: &Metric, rows: Rows, column: usize, bits: u64) {
        let cells = self.bits.entry(Identity::of(metric)).or_default();
        let sum = cells.entry((rows.position(kind(metric)), column)).or_default();
        *sum = metric.value_type.combine(*sum, bits);
    }

    pub fn used(&self) -> Vec<Used> {
        let used = |metric: &Metric| Used {
            metric: metric.clone(),
            positions: self.bits[&Identity::of(metric)].keys().map(|cell| cell.0).collect(),
        };
        self.metrics.iter().map(used).collect()
    }

    /// Each position and column with its bits, ascending.
    pub fn cells(
        &self,
        metric: &Identity,
        positions: Range<usize>,
    ) -> impl Iterator<Item = (&(usize, usize), &u64)> {
        let range = (positions.start, 0)..(positions.end, 0);
        self.bits.get(metric).into_iter().flat_map(move |cells| cells.range(range.clone()))
    }
}

/// The metrics of all ranks, in the order of their first definitions.
#[derive(Default)]
pub struct JobMetrics {
    numbering: Numbering<Identity>,
    pub used: Vec<Used>,
}

impl JobMetrics {
    pub fn add(&mut self, of_rank: Vec<Used>) {
        for used in of_rank {
            match self.numbering.number(Identity::of(&used.metric)) {
                (_, true) => self.used.push(used),
                (index, false) => self.used[index as usize].positions.extend(used.positions),
            }
        }
    }

    /// Appends them to the metrics that every profile has.
    pub fn define(&self, metrics: &mut Vec<cubex::Metric>) {
        let mut taken: FxHashSet<_> = metrics.iter().map(|it| it.unique_name.clone()).collect();
        for Used { metric, .. } in &self.used {
            // Cube's formulas refer to unique names, and take few characters in them.
            let is_odd = |c: char| !c.is_ascii_alphanumeric() && !":=".contains(c);
            let stem = metric.name.replace(is_odd, "_");
            let mut names = [stem.clone()].into_iter().chain((2..).map(|n| format!("{stem}_{n}")));
            let unique_name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            let value_type = match metric.value_type.number() {
                _ if metric.value_type == ValueType::Peak => cubex::ValueType::MaxDouble,
                Number::Unsigned => cubex::ValueType::Uint64,
                Number::Signed => cubex::ValueType::Int64,
                Number::Real => cubex::ValueType::Double,
            };
            metrics.push(cubex::Metric {
                display_name: metric.name.clone(),
                description: metric.description.clone(),
                ..cubex::Metric::new(&unique_name, kind(metric), value_type, &metric.unit)
            });
        }
    }
}
