//! The call tree in which ranks can be compared.
//!
//! Ranks throttle on their own, so one may have `main/f/g` where another has `main/g`. Here a
//! function that any of them throttled is part of its caller, and its callees are its caller's.

use cubex::{Definitions, MetricKind, Profile, ReadError, Region, Rows};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Path {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The call node whose index is the path's id in a report.
    pub node: usize,
    /// All call nodes that become this path, and the throttled ones that vanish in it.
    pub members: Vec<usize>,
    pub absorbed: Vec<usize>,
}

pub struct Paths {
    /// A parent comes before its children.
    pub all: Vec<Path>,
    /// By call node: its index in `all`.
    pub of_node: Vec<usize>,
}

impl Paths {
    pub fn new(definitions: &Definitions) -> Self {
        Self::folding(definitions, Region::is_throttled)
    }

    /// Runs that are compared also fold what the others throttled.
    pub fn folding(definitions: &Definitions, is_folded: impl Fn(&Region) -> bool) -> Self {
        let (mut all, mut of_node) = (Vec::<Path>::new(), Vec::<usize>::new());
        let mut known = FxHashMap::default();
        for (index, node) in definitions.call_nodes.iter().enumerate() {
            let parent = node.parent.map(|it| of_node[it]);
            if let Some(parent) = parent.filter(|_| is_folded(&definitions.regions[node.region])) {
                all[parent].absorbed.push(index);
                of_node.push(parent);
                continue;
            }
            let parameters = node.parameters.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>();
            let key = (parent, node.region, node.line, parameters);
            let at = *known.entry(key).or_insert(all.len());
            if at == all.len() {
                all.push(Path { parent, node: index, ..Path::default() });
                parent.into_iter().for_each(|parent| all[parent].children.push(at));
            } else if node.parent == parent.map(|it| all[it].node) {
                all[at].node = index;
            }
            all[at].members.push(index);
            of_node.push(at);
        }
        Self { all, of_node }
    }

    /// The path itself, then its callers.
    pub fn upwards(&self, path: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(path), |&at| self.all[at].parent)
    }

    /// The paths of the subtrees at `tops`.
    pub fn preorder(&self, tops: impl DoubleEndedIterator<Item = usize>) -> Vec<usize> {
        let (mut order, mut pending) = (Vec::new(), tops.rev().collect::<Vec<_>>());
        while let Some(path) = pending.pop() {
            order.push(path);
            pending.extend(self.all[path].children.iter().rev());
        }
        order
    }

    pub fn roots(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.all.len()).filter(|&at| self.all[at].parent.is_none())
    }
}

/// One metric's values by path, with one value per location.
pub struct PathRows<'a> {
    rows: Rows<'a>,
    paths: &'a Paths,
    is_inclusive: bool,
    scratch: Vec<f64>,
}

impl<'a> PathRows<'a> {
    /// For the first of `names` that the profile stores.
    pub fn open(
        profile: &'a Profile,
        paths: &'a Paths,
        names: &[&str],
    ) -> Result<Option<Self>, ReadError> {
        let definitions = profile.definitions();
        let mut metrics = names.iter().filter_map(|name| definitions.find_metric(name));
        let Some(metric) = metrics.find(|&at| !definitions.metrics[at].kind.is_derived()) else {
            return Ok(None);
        };
        Ok(Some(Self {
            rows: profile.rows(metric)?,
            paths,
            is_inclusive: definitions.metrics[metric].kind == MetricKind::Inclusive,
            scratch: Vec::new(),
        }))
    }

    pub fn is_inclusive(&self) -> bool {
        self.is_inclusive
    }

    /// Replaces `row` with the stored values, without those of throttled callees unless the metric
    /// is inclusive. That suits visits.
    pub fn stored(&mut self, path: usize, row: &mut Vec<f64>) -> Result<(), ReadError> {
        let members = &self.paths.all[path].members;
        self.node(members[0], row)?;
        self.add(&members[1..], 1.0, row)
    }

    /// Turns what [`Self::stored`] gave into the values without callees.
    pub fn make_exclusive(&mut self, path: usize, row: &mut [f64]) -> Result<(), ReadError> {
        let all = &self.paths.all;
        if !self.is_inclusive {
            return self.add(&all[path].absorbed, 1.0, row);
        }
        all[path].children.iter().try_for_each(|&at| self.add(&all[at].members, -1.0, row))?;
        row.iter_mut().for_each(|value| *value = value.max(0.0));
        Ok(())
    }

    pub fn exclusive(&mut self, path: usize, row: &mut Vec<f64>) -> Result<(), ReadError> {
        self.stored(path, row)?;
        self.make_exclusive(path, row)
    }

    /// One call node as stored. What is no finite number counts as zero.
    pub fn node(&mut self, node: usize, row: &mut Vec<f64>) -> Result<(), ReadError> {
        self.rows.read(node, row)?;
        row.iter_mut().for_each(|value| *value = if value.is_finite() { *value } else { 0.0 });
        Ok(())
    }

    fn add(&mut self, nodes: &[usize], sign: f64, row: &mut [f64]) -> Result<(), ReadError> {
        let mut scratch = std::mem::take(&mut self.scratch);
        for &node in nodes {
            if self.rows.is_stored(node) {
                self.node(node, &mut scratch)?;
                row.iter_mut().zip(&scratch).for_each(|(sum, value)| *sum += sign * value);
            }
        }
        self.scratch = scratch;
        Ok(())
    }
}
