//! One metric's totals for every call path, and its values by location for the largest ones.

use std::collections::BTreeMap;

use cubex::ReadError;
use scorep_analysis::CallTree;
use scorep_analysis::values::{Fold, Totals};
use serde::{Serialize, Serializer};

/// Is written with five digits unless it is whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rounded(pub f64);

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            value if value == (value as i64) as f64 => serializer.serialize_i64(value as i64),
            value if !value.is_finite() => serializer.serialize_i64(0),
            value => serializer.serialize_f64(format!("{value:.4e}").parse().unwrap_or(value)),
        }
    }
}

/// Replaces the row with a call node's values without callees, or says that they are all zero.
pub(crate) type Reader<'a> = dyn FnMut(usize, &mut Vec<f64>) -> Result<bool, ReadError> + 'a;

#[derive(Clone)]
pub(crate) struct Description {
    pub key: String,
    pub name: String,
    pub unit: String,
    pub depth: usize,
    pub fold: Fold,
    /// Whether a callee's value counts toward its caller's.
    pub nests: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Metric {
    key: String,
    name: String,
    unit: String,
    depth: usize,
    additive: bool,
    pub nodes: Vec<usize>,
    pub inclusive: Vec<Rounded>,
    pub exclusive: Vec<Rounded>,
    inclusive_rows: BTreeMap<usize, Vec<Rounded>>,
    exclusive_rows: BTreeMap<usize, Vec<Rounded>>,
    #[serde(skip)]
    fold: Fold,
    #[serde(skip)]
    nests: bool,
}

impl Metric {
    /// Nothing if all values are zero.
    pub fn new(
        description: Description,
        tree: &CallTree,
        read: &mut Reader,
    ) -> Result<Option<Self>, ReadError> {
        let Description { key, name, unit, depth, fold, nests } = description;
        let (mut exclusive, mut row) = (vec![0.0; tree.nodes().len()], Vec::new());
        for node in tree.nodes() {
            if read(node, &mut row)? {
                exclusive[node] = fold.all(row.iter().copied());
            }
        }
        let Totals { exclusive, inclusive } = match nests {
            true => Totals::from_exclusive(tree, fold, exclusive),
            false => Totals { inclusive: exclusive.clone(), exclusive },
        };
        let nodes: Vec<_> =
            tree.nodes().filter(|&it| inclusive[it] != 0.0 || exclusive[it] != 0.0).collect();
        let of_nodes = |values: &[f64]| nodes.iter().map(|&it| Rounded(values[it])).collect();
        Ok((!nodes.is_empty()).then(|| Self {
            key,
            name,
            unit,
            depth,
            additive: nests && fold == Fold::Sum,
            inclusive: of_nodes(&inclusive),
            exclusive: of_nodes(&exclusive),
            nodes: nodes.clone(),
            inclusive_rows: BTreeMap::new(),
            exclusive_rows: BTreeMap::new(),
            fold,
            nests,
        }))
    }

    /// The `count` call paths with the most, by turns with and without callees.
    pub fn largest(&self, count: usize) -> Vec<usize> {
        let [whole, own] = [&self.inclusive, &self.exclusive].map(|values| {
            let mut order: Vec<_> = (0..self.nodes.len()).collect();
            order.sort_by(|&a, &b| values[b].0.abs().total_cmp(&values[a].0.abs()));
            order
        });
        let mut is_taken = vec![false; self.nodes.len()];
        let by_turns = whole.into_iter().zip(own).flat_map(<[usize; 2]>::from);
        let once = by_turns.filter(|&at| !std::mem::replace(&mut is_taken[at], true));
        once.take(count).map(|at| self.nodes[at]).collect()
    }

    /// Keeps the rows of `count` call paths. No other row stays in memory.
    pub fn add_rows(
        &mut self,
        count: usize,
        tree: &CallTree,
        width: usize,
        read: &mut Reader,
    ) -> Result<(), ReadError> {
        let mut sums: BTreeMap<_, _> =
            self.largest(count).into_iter().map(|node| (node, vec![0.0; width])).collect();
        // For each node, the nearest kept one above it.
        let mut owners: Vec<Option<usize>> = Vec::with_capacity(tree.nodes().len());
        let mut row = Vec::new();
        for node in tree.nodes() {
            let parent = tree.parent(node).filter(|_| self.nests);
            owners.push(parent.and_then(|it| sums.contains_key(&it).then_some(it).or(owners[it])));
            let is_kept = sums.contains_key(&node);
            let owner = if is_kept { Some(node) } else { owners[node] };
            let Some(sum) = owner.and_then(|owner| sums.get_mut(&owner)) else { continue };
            if !read(node, &mut row)? {
                row.clear();
                row.resize(width, 0.0);
            }
            self.fold.rows(sum, &row);
            if is_kept {
                self.exclusive_rows.insert(node, row.iter().copied().map(Rounded).collect());
            }
        }
        while let Some((node, sum)) = sums.pop_last() {
            if let Some(above) = owners[node].and_then(|owner| sums.get_mut(&owner)) {
                self.fold.rows(above, &sum);
            }
            if !tree.children(node).is_empty() {
                self.inclusive_rows.insert(node, sum.into_iter().map(Rounded).collect());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use cubex::{CallNode, Definitions};

    use super::*;

    #[test]
    fn a_kept_row_includes_the_callees_that_are_cut() {
        let call_nodes = [None, Some(0), Some(1), Some(0)].map(|it| CallNode::new(it, 0)).into();
        let tree = CallTree::new(&Definitions { call_nodes, ..Definitions::default() });
        let rows = [[1.0, 0.0], [0.0, 2.0], [40.0, 30.0], [5.0, 6.0]];
        let mut read = |node: usize, row: &mut Vec<f64>| {
            *row = rows[node].into();
            Ok(true)
        };
        let (key, name, unit) = Default::default();
        let description = Description { key, name, unit, depth: 0, fold: Fold::Sum, nests: true };
        let mut metric = Metric::new(description, &tree, &mut read).unwrap().unwrap();
        metric.add_rows(2, &tree, 2, &mut read).unwrap();

        let json = serde_json::to_value(metric).unwrap();
        assert_eq!(json["inclusive"], serde_json::json!([84, 72, 70, 11]));
        assert_eq!(json["inclusiveRows"], serde_json::json!({"0": [46, 38]}));
        assert_eq!(json["exclusiveRows"], serde_json::json!({"0": [1, 0], "2": [40, 30]}));
    }
}
