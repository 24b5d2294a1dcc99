//! One number per call node.

use cubex::{MetricKind, Profile, ReadError};

use super::{Fold, Scope};
use crate::CallTree;

/// Per call node, one metric over many locations.
#[derive(Clone)]
pub struct Totals {
    pub exclusive: Vec<f64>,
    pub inclusive: Vec<f64>,
}

impl Totals {
    /// Over all locations.
    pub fn new(profile: &Profile, tree: &CallTree, metric: usize) -> Result<Self, ReadError> {
        Self::read(profile, tree, metric, |fold, row| fold.all(row.iter().copied()))
    }

    pub fn over(
        profile: &Profile,
        tree: &CallTree,
        metric: usize,
        locations: &[usize],
    ) -> Result<Self, ReadError> {
        Self::read(profile, tree, metric, |fold, row| fold.all(locations.iter().map(|&at| row[at])))
    }

    pub fn from_exclusive(tree: &CallTree, fold: Fold, exclusive: Vec<f64>) -> Self {
        let mut inclusive = exclusive.clone();
        for (node, parent) in tree.calls_upwards() {
            inclusive[parent] = fold.pair(inclusive[parent], inclusive[node]);
        }
        Self { exclusive, inclusive }
    }

    fn from_inclusive(tree: &CallTree, inclusive: Vec<f64>) -> Self {
        let mut exclusive = inclusive.clone();
        tree.calls_upwards().for_each(|(node, parent)| exclusive[parent] -= inclusive[node]);
        Self { exclusive, inclusive }
    }

    fn read(
        profile: &Profile,
        tree: &CallTree,
        metric: usize,
        total: impl Fn(Fold, &[f64]) -> f64,
    ) -> Result<Self, ReadError> {
        let definition = &profile.definitions().metrics[metric];
        let fold = Fold::of(&definition.value_type);
        let (mut rows, mut row) = (profile.rows(metric)?, Vec::new());
        let mut stored = vec![0.0; tree.nodes().len()];
        for node in tree.nodes() {
            if rows.is_stored(node) {
                rows.read(node, &mut row)?;
                stored[node] = total(fold, &row);
            }
        }
        Ok(match definition.kind {
            MetricKind::Inclusive => Self::from_inclusive(tree, stored),
            MetricKind::Exclusive => Self::from_exclusive(tree, fold, stored),
            _ => Self { exclusive: stored.clone(), inclusive: stored },
        })
    }

    pub fn get(&self, node: usize, scope: Scope) -> f64 {
        match scope {
            Scope::Exclusive => self.exclusive[node],
            Scope::Inclusive => self.inclusive[node],
        }
    }
}
