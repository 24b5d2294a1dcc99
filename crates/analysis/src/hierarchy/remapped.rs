//! The values of the hierarchy's metrics, computed row by row.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};

use cubex::{Profile, ReadError};

use super::idle::Idleness;
use super::imbalance::Part;
use super::table::{Rule, WAITING};
use super::threads::Threads;
use super::{Hierarchy, Source, Terms, add_terms, find_stored};
use crate::CallTree;
use crate::values::{Fold, Scope, Totals, Values, set_zeros};

pub struct Remapped<'a> {
    profile: &'a Profile,
    tree: &'a CallTree,
    hierarchy: &'a Hierarchy,
    threads: Threads,
    /// The masters and their workers.
    team: Vec<usize>,
    inputs: HashMap<usize, Values<'a, f64>>,
    /// Absent unless idle threads are to be added.
    idleness: Option<Idleness<'a>>,
    adds_imbalance: bool,
    /// By call node: how much of the critical path is imbalance.
    critical_shares: Vec<f64>,
    /// Rows that are free for use again.
    spares: Vec<Vec<f64>>,
}

impl<'a> Remapped<'a> {
    /// With `adds_idle_threads`, workers are charged for their idle time, which raises `time`, and
    /// the computational imbalance is computed. Otherwise both are what the input has.
    pub fn new(
        profile: &'a Profile,
        tree: &'a CallTree,
        hierarchy: &'a Hierarchy,
        adds_idle_threads: bool,
    ) -> Result<Self, ReadError> {
        let definitions = profile.definitions();
        let threads = Threads::new(definitions, tree);
        let has_idle_threads = match find_stored(definitions, "omp_idle_threads") {
            Some(idle) => Totals::new(profile, tree, idle)?.exclusive.iter().any(|&it| it != 0.0),
            None => false,
        };
        let idleness = hierarchy
            .time
            .filter(|_| adds_idle_threads && !has_idle_threads)
            .map(|time| Idleness::new(Values::new(profile, tree, time)?, tree, &threads))
            .transpose()?;
        let workers = threads.workers.iter().map(|&(worker, _)| worker);
        let mut this = Self {
            profile,
            tree,
            hierarchy,
            team: threads.masters.iter().copied().chain(workers).collect(),
            threads,
            inputs: HashMap::new(),
            idleness,
            adds_imbalance: adds_idle_threads,
            critical_shares: Vec::new(),
            spares: Vec::new(),
        };
        if hierarchy.find("critical_path").is_some() {
            this.critical_shares = this.find_critical_shares()?;
        }
        Ok(this)
    }

    /// The metric of the input whose values this one has, unchanged.
    pub fn copy_of(&self, metric: usize) -> Option<usize> {
        let entry = &self.hierarchy.entries[metric];
        let is_copy = match entry.rule {
            Rule::Stored | Rule::Analysed => true,
            Rule::Total => {
                self.idleness.is_none() || self.hierarchy.find("omp_idle_threads").is_none()
            }
            _ => false,
        };
        find_stored(self.profile.definitions(), entry.name).filter(|_| is_copy)
    }

    /// False only if [`Self::read`] gives all zeros.
    pub fn may_have_values(&mut self, metric: usize, node: usize) -> Result<bool, ReadError> {
        for &(source, _) in self.terms(metric, node) {
            if self.may_contribute(source, node)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces `row` with a value per location, without callees.
    pub fn read(
        &mut self,
        metric: usize,
        node: usize,
        row: &mut Vec<f64>,
    ) -> Result<(), ReadError> {
        set_zeros(row, self.profile.definitions().locations.len());
        self.add(self.terms(metric, node), node, row)
    }

    /// Over all locations.
    fn totals(&mut self, metric: usize) -> Result<Totals, ReadError> {
        let (mut exclusive, mut row) = (vec![0.0; self.tree.nodes().len()], Vec::new());
        for node in self.tree.nodes() {
            if self.may_have_values(metric, node)? {
                self.read(metric, node, &mut row)?;
                exclusive[node] = row.iter().sum();
            }
        }
        Ok(Totals::from_exclusive(self.tree, Fold::Sum, exclusive))
    }

    fn terms(&self, metric: usize, node: usize) -> &'a Terms {
        self.hierarchy.terms(metric, self.profile.definitions().call_nodes[node].region)
    }

    fn zeros(&mut self) -> Vec<f64> {
        let mut row = self.spares.pop().unwrap_or_default();
        set_zeros(&mut row, self.profile.definitions().locations.len());
        row
    }

    fn input(&mut self, metric: usize) -> Result<&mut Values<'a, f64>, ReadError> {
        Ok(match self.inputs.entry(metric) {
            Occupied(known) => known.into_mut(),
            Vacant(place) => place.insert(Values::new(self.profile, self.tree, metric)?),
        })
    }

    /// What is not to be computed comes from the input, if that has it.
    fn resolve(&self, source: Source) -> Option<Source> {
        let Source::Computed(metric) = source else { return Some(source) };
        let entry = &self.hierarchy.entries[metric];
        let is_computed = match entry.rule {
            Rule::IdleThreads | Rule::LimitedParallelism => self.idleness.is_some(),
            Rule::Imbalance(_) => self.adds_imbalance,
            _ => true,
        };
        match is_computed {
            true => Some(source),
            false => find_stored(self.profile.definitions(), entry.name).map(Source::Input),
        }
    }

    fn may_contribute(&mut self, source: Source, node: usize) -> Result<bool, ReadError> {
        let rule = match self.resolve(source) {
            None => return Ok(false),
            Some(Source::Input(metric)) => {
                return Ok(self.input(metric)?.may_have_own_values(node));
            }
            Some(Source::Computed(metric)) => self.hierarchy.entries[metric].rule,
        };
        Ok(match (rule, &self.idleness) {
            (Rule::Imbalance(part), _) => self.may_be_imbalanced(*part, node),
            (Rule::CriticalImbalance, _) => self.critical_shares[node] > 0.0,
            (_, Some(idleness)) => {
                idleness.may_be_idle(&self.threads, node, matches!(rule, Rule::LimitedParallelism))
            }
            (_, None) => false,
        })
    }

    fn add(&mut self, terms: &Terms, node: usize, row: &mut [f64]) -> Result<(), ReadError> {
        for &(source, factor) in terms {
            if !self.may_contribute(source, node)? {
                continue;
            }
            let mut part = self.zeros();
            match self.resolve(source) {
                Some(Source::Input(at)) => {
                    self.input(at)?.read(node, Scope::Exclusive, &mut part)?
                }
                Some(Source::Computed(metric)) => self.compute(metric, node, &mut part)?,
                None => {}
            }
            row.iter_mut().zip(&part).for_each(|(sum, value)| *sum += f64::from(factor) * value);
            self.spares.push(part);
        }
        Ok(())
    }

    fn compute(&mut self, metric: usize, node: usize, row: &mut [f64]) -> Result<(), ReadError> {
        match (self.hierarchy.entries[metric].rule, &mut self.idleness) {
            (Rule::Imbalance(part), _) => self.fill_imbalance(*part, node, row),
            (Rule::CriticalImbalance, _) => {
                self.add_named("critical_path", node, row)?;
                row.iter_mut().for_each(|value| *value *= self.critical_shares[node]);
                Ok(())
            }
            (_, Some(idleness)) => idleness.fill(&self.threads, node, row),
            (_, None) => Ok(()),
        }
    }

    fn add_named(&mut self, name: &str, node: usize, row: &mut [f64]) -> Result<(), ReadError> {
        let Some(metric) = self.hierarchy.find(name) else { return Ok(()) };
        self.add(self.terms(metric, node), node, row)
    }

    /// Computation, without the kinds of it that have a metric of their own.
    fn work_terms(&self, node: usize) -> Terms {
        let Some(computation) = self.hierarchy.find("comp") else { return Terms::new() };
        let mut terms = self.terms(computation, node).clone();
        for (kind, entry) in self.hierarchy.entries.iter().enumerate() {
            if entry.parent == Some(computation) {
                add_terms(&mut terms, self.terms(kind, node), -1);
            }
        }
        terms
    }

    fn is_throttled(&self, node: usize) -> bool {
        let definitions = self.profile.definitions();
        definitions.regions[definitions.call_nodes[node].region].is_throttled()
            && self.tree.parent(node).is_some()
    }

    fn may_be_imbalanced(&self, part: Part, node: usize) -> bool {
        // As in Cube, a hybrid program's serial code has no such parts.
        let is_hybrid_serial =
            || self.hierarchy.find("omp_time").is_some() && !self.threads.is_shared(node);
        let is_exempt = self.is_throttled(node) || part.needs_visits() && is_hybrid_serial();
        !is_exempt && !self.work_terms(node).is_empty()
    }

    fn fill_imbalance(
        &mut self,
        part: Part,
        node: usize,
        row: &mut [f64],
    ) -> Result<(), ReadError> {
        let (mut work, mut visits) = (self.zeros(), self.zeros());
        // Each process throttles at a moment of its own, after which the caller gets the time.
        let mut pending = vec![node];
        while let Some(folded) = pending.pop() {
            self.add(&self.work_terms(folded), folded, &mut work)?;
            pending.extend(self.tree.children(folded).iter().filter(|&&it| self.is_throttled(it)));
        }
        if part.needs_visits() {
            self.add_named("visits", node, &mut visits)?;
        }
        let participants =
            if self.threads.is_shared(node) { &self.team } else { &self.threads.masters };
        part.fill(participants, &work, &visits, row);
        self.spares.extend([work, visits]);
        Ok(())
    }

    fn find_critical_shares(&mut self) -> Result<Vec<f64>, ReadError> {
        let (hierarchy, node_count) = (self.hierarchy, self.tree.nodes().len());
        let location_count = self.profile.definitions().locations.len() as f64;
        let mut inclusive = |name| match hierarchy.find(name) {
            Some(metric) => self.totals(metric).map(|totals| totals.inclusive),
            None => Ok(vec![0.0; node_count]),
        };
        let mut work = inclusive("time")?;
        for name in WAITING {
            work.iter_mut().zip(inclusive(name)?).for_each(|(work, waiting)| *work -= waiting);
        }
        let share = |(critical, work): (f64, f64)| match critical > 0.0 {
            true => ((critical - work / location_count) / critical).max(0.0),
            false => 0.0,
        };
        Ok(inclusive("critical_path")?.into_iter().zip(work).map(share).collect())
    }
}
