//! A metric's values with or without callees, however the file stores them.
//!
//! Memory holds a few rows, or one number per call node, but never the matrix of both.

mod fold;
mod subtrees;
mod totals;

use cubex::{MetricKind, Profile, ReadError, Rows};

use crate::CallTree;
pub use fold::{Fold, Number, set_zeros};
pub use subtrees::Subtrees;
pub use totals::Totals;

/// What a call node's value covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Exclusive,
    Inclusive,
}

impl Scope {
    pub fn stored_by(kind: MetricKind) -> Self {
        if kind == MetricKind::Inclusive { Self::Inclusive } else { Self::Exclusive }
    }
}

/// The rows of one metric, in any order and either scope.
pub struct Values<'a, T> {
    rows: Rows<'a>,
    tree: &'a CallTree,
    kind: MetricKind,
    fold: Fold,
    width: usize,
    /// How many more rows may be added up on request, before it pays to make all `subtrees`.
    allowance: usize,
    subtrees: Option<Subtrees<T>>,
    callee_row: Vec<T>,
}

impl<'a, T: Number> Values<'a, T> {
    pub fn new(profile: &'a Profile, tree: &'a CallTree, metric: usize) -> Result<Self, ReadError> {
        let definitions = profile.definitions();
        Ok(Self {
            rows: profile.rows(metric)?,
            tree,
            kind: definitions.metrics[metric].kind,
            fold: Fold::of(&definitions.metrics[metric].value_type),
            width: definitions.locations.len(),
            // Enough for the root and each of its callees.
            allowance: 2 * tree.nodes().len(),
            subtrees: None,
            callee_row: Vec::new(),
        })
    }

    /// See [`Rows::with_tuple_counts`].
    pub fn with_tuple_counts(self) -> Self {
        Self { rows: self.rows.with_tuple_counts(), ..self }
    }

    /// False only if the node's own row is all zero.
    pub fn may_have_own_values(&self, node: usize) -> bool {
        let is_stored = |&node: &usize| self.rows.is_stored(node);
        is_stored(&node)
            || self.kind == MetricKind::Inclusive && self.tree.children(node).iter().any(is_stored)
    }

    /// Replaces `row` with a value per location.
    pub fn read(&mut self, node: usize, scope: Scope, row: &mut Vec<T>) -> Result<(), ReadError> {
        let is_as_stored = scope == Scope::stored_by(self.kind) || self.kind == MetricKind::Simple;
        if is_as_stored || self.tree.children(node).is_empty() {
            return self.rows.read(node, row);
        }
        match scope {
            Scope::Exclusive => self.subtract_callees(node, row),
            Scope::Inclusive => self.add_callees(node, row),
        }
    }

    /// Adds the callees up first, as the writer did, so that no time of its own is exactly zero.
    fn subtract_callees(&mut self, node: usize, row: &mut Vec<T>) -> Result<(), ReadError> {
        self.fold_rows(Fold::Sum, self.tree.children(node), row)?;
        std::mem::swap(row, &mut self.callee_row);
        self.rows.read(node, row)?;
        row.iter_mut().zip(&self.callee_row).for_each(|(own, &part)| *own = own.minus(part));
        Ok(())
    }

    fn add_callees(&mut self, node: usize, row: &mut Vec<T>) -> Result<(), ReadError> {
        if let Some(subtrees) = &mut self.subtrees {
            return subtrees.read(node, row);
        }
        let nodes = self.tree.subtree(node);
        if let Some(rest) = self.allowance.checked_sub(nodes.len()) {
            self.allowance = rest;
            return self.fold_rows(self.fold, &nodes, row);
        }
        let own_row = |node, row: &mut Vec<T>| self.rows.read(node, row);
        self.subtrees
            .insert(Subtrees::new(self.tree, self.width, self.fold, own_row)?)
            .read(node, row)
    }

    /// Replaces `row` with the fold of the rows of `nodes`, as stored.
    fn fold_rows(
        &mut self,
        fold: Fold,
        nodes: &[usize],
        row: &mut Vec<T>,
    ) -> Result<(), ReadError> {
        set_zeros(row, self.width);
        for &node in nodes {
            if self.rows.is_stored(node) {
                self.rows.read(node, &mut self.callee_row)?;
                fold.rows(row, &self.callee_row);
            }
        }
        Ok(())
    }
}
