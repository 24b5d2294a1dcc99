//! A metric's values with or without callees, however the file stores them.
//!
//! Memory holds a few rows, or one number per call node, but never the matrix of both.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;

use cubex::{MetricKind, Profile, ReadError, Rows, Value, ValueType};
use tempfile::SpooledTempFile;

use crate::CallTree;

/// Beyond this many bytes, sums of subtrees move to a temporary file.
const SUBTREE_MEMORY: usize = 16 << 20;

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

/// `f64`, `u64` or `i64`. Integers saturate.
pub trait Number: Value + PartialOrd {
    fn plus(self, other: Self) -> Self;
    fn from_le_bytes(bytes: [u8; 8]) -> Self;
}

macro_rules! impl_number {
    ($number:ty, $add:path) => {
        impl Number for $number {
            #[inline]
            fn plus(self, other: Self) -> Self {
                $add(self, other)
            }
            #[inline]
            fn from_le_bytes(bytes: [u8; 8]) -> Self {
                <$number>::from_le_bytes(bytes)
            }
        }
    };
}

impl_number!(f64, std::ops::Add::add);
impl_number!(u64, u64::saturating_add);
impl_number!(i64, i64::saturating_add);

/// How the values of several call nodes or locations become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Minimum,
    Maximum,
}

impl Fold {
    pub fn of(value_type: &ValueType) -> Self {
        match value_type {
            ValueType::MinDouble => Self::Minimum,
            ValueType::MaxDouble => Self::Maximum,
            _ => Self::Sum,
        }
    }

    /// A zero means that there was no visit, so it is never the extreme.
    #[inline]
    pub fn pair<T: Number>(self, a: T, b: T) -> T {
        match self {
            Self::Sum => a.plus(b),
            _ if a == T::default() => b,
            _ if b == T::default() => a,
            _ if (a < b) == (self == Self::Minimum) => a,
            _ => b,
        }
    }

    pub fn all<T: Number>(self, values: impl IntoIterator<Item = T>) -> T {
        values.into_iter().fold(T::default(), |a, b| self.pair(a, b))
    }

    pub fn rows<T: Number>(self, into: &mut [T], other: &[T]) {
        into.iter_mut().zip(other).for_each(|(a, &b)| *a = self.pair(*a, b));
    }
}

/// Inclusive rows, made from exclusive ones in a single pass.
pub struct Subtrees<T> {
    file: SpooledTempFile,
    /// By call node. Absent where all is zero.
    offsets: Vec<Option<u64>>,
    width: usize,
    bytes: Vec<u8>,
    number: PhantomData<T>,
}

impl<T: Number> Subtrees<T> {
    /// `own_row` fills in a node's exclusive row of `width` values.
    pub fn new(
        tree: &CallTree,
        width: usize,
        fold: Fold,
        mut own_row: impl FnMut(usize, &mut Vec<T>) -> Result<(), ReadError>,
    ) -> Result<Self, ReadError> {
        let mut this = Self {
            file: SpooledTempFile::new(SUBTREE_MEMORY),
            offsets: vec![None; tree.nodes().len()],
            width,
            bytes: Vec::new(),
            number: PhantomData,
        };
        let (mut row, mut callee_row) = (Vec::new(), Vec::new());
        for node in tree.nodes().rev() {
            own_row(node, &mut row)?;
            for &callee in tree.children(node) {
                if this.has_values(callee) {
                    this.read(callee, &mut callee_row)?;
                    fold.rows(&mut row, &callee_row);
                }
            }
            if row.iter().any(|&value| value != T::default()) {
                this.store(node, &row).map_err(|cause| {
                    io::Error::other(format!("a temporary file in TMPDIR failed: {cause}"))
                })?;
            }
        }
        Ok(this)
    }

    fn store(&mut self, node: usize, row: &[T]) -> io::Result<()> {
        self.offsets[node] = Some(self.file.seek(SeekFrom::End(0))?);
        self.bytes.clear();
        self.bytes.extend(row.iter().flat_map(|value| value.to_le_bytes()));
        self.file.write_all(&self.bytes)
    }

    pub fn has_values(&self, node: usize) -> bool {
        self.offsets[node].is_some()
    }

    pub fn read(&mut self, node: usize, row: &mut Vec<T>) -> Result<(), ReadError> {
        row.clear();
        if let Some(offset) = self.offsets[node] {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.read_exact(&mut self.bytes)?;
            row.extend(self.bytes.as_chunks().0.iter().map(|&bytes| T::from_le_bytes(bytes)));
        }
        row.resize(self.width, T::default());
        Ok(())
    }
}

/// The rows of one metric, in any order and either scope.
pub struct Values<'a, T> {
    rows: Rows<'a>,
    tree: &'a CallTree,
    kind: MetricKind,
    fold: Fold,
    width: usize,
    /// Made when first needed.
    subtrees: Option<Subtrees<T>>,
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
            subtrees: None,
        })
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
        if scope == Scope::Exclusive {
            return self.subtract_callees(node, row);
        }
        let subtrees = match &mut self.subtrees {
            Some(subtrees) => subtrees,
            empty => empty.insert(Subtrees::new(self.tree, self.width, self.fold, |node, row| {
                self.rows.read(node, row)
            })?),
        };
        subtrees.read(node, row)
    }

    /// Adds the callees up first, as the writer did, so that no time of its own is exactly zero.
    fn subtract_callees(&mut self, node: usize, row: &mut Vec<T>) -> Result<(), ReadError> {
        let mut callees = vec![T::default(); self.width];
        for &callee in self.tree.children(node) {
            if self.rows.is_stored(callee) {
                self.rows.read(callee, row)?;
                Fold::Sum.rows(&mut callees, row);
            }
        }
        self.rows.read(node, row)?;
        row.iter_mut().zip(callees).for_each(|(own, part)| *own = own.minus(part));
        Ok(())
    }
}

/// Per call node, one metric over many locations.
#[derive(Clone)]
pub struct Totals {
    pub exclusive: Vec<f64>,
    pub inclusive: Vec<f64>,
}

impl Totals {
    /// Over all locations.
    pub fn new(profile: &Profile, tree: &CallTree, metric: usize) -> Result<Self, ReadError> {
        let locations: Vec<_> = (0..profile.definitions().locations.len()).collect();
        Self::over(profile, tree, metric, &locations)
    }

    pub fn over(
        profile: &Profile,
        tree: &CallTree,
        metric: usize,
        locations: &[usize],
    ) -> Result<Self, ReadError> {
        let definition = &profile.definitions().metrics[metric];
        let fold = Fold::of(&definition.value_type);
        let (mut rows, mut row) = (profile.rows(metric)?, Vec::<f64>::new());
        let mut stored = vec![0.0; tree.nodes().len()];
        for node in tree.nodes() {
            if rows.is_stored(node) {
                rows.read(node, &mut row)?;
                stored[node] = fold.all(locations.iter().map(|&location| row[location]));
            }
        }
        let mut totals = Self { exclusive: stored.clone(), inclusive: stored };
        for node in tree.nodes().rev() {
            let (Some(parent), whole) = (tree.parent(node), totals.inclusive[node]) else {
                continue;
            };
            match definition.kind {
                MetricKind::Inclusive => totals.exclusive[parent] -= whole,
                MetricKind::Exclusive => {
                    totals.inclusive[parent] = fold.pair(totals.inclusive[parent], whole);
                }
                _ => {}
            }
        }
        Ok(totals)
    }

    pub fn get(&self, node: usize, scope: Scope) -> f64 {
        match scope {
            Scope::Exclusive => self.exclusive[node],
            Scope::Inclusive => self.inclusive[node],
        }
    }
}
