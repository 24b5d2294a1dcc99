//! Sorts a profile's time, bytes and visits into the standard metric hierarchy: `execution`, `mpi`,
//! `omp_barrier` and so on.
//!
//! [`Hierarchy`] says which metrics a profile gets and what each is made of. [`Remapped`] gives
//! their values.

mod idle;
mod imbalance;
mod remapped;
mod select;
mod specification;
mod table;
mod threads;

use cubex::{Definitions, Metric, MetricKind, Region, ValueType};

pub use remapped::Remapped;
use select::Selector;
pub use specification::SPLIT_COUNTS;
use table::Rule;

/// What a `.cubex` file was made by. Each has a hierarchy of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Profile,
    /// A wait-state analysis.
    Trace,
}

impl Origin {
    pub fn of(definitions: &Definitions) -> Self {
        let is_proof = |entry: &Entry| {
            matches!(entry.rule, Rule::Analysed) && definitions.find_metric(entry.name).is_some()
        };
        if Self::Trace.entries().iter().any(is_proof) { Self::Trace } else { Self::Profile }
    }

    /// Whether its hierarchy can have a metric of this unique name.
    pub fn knows(self, name: &str) -> bool {
        self.entries().iter().any(|entry| entry.name == name)
    }

    fn entries(self) -> Vec<Entry> {
        self.entries_if(|_| true)
    }

    /// Leaves out the whole branch of a name that is not wanted.
    fn entries_if(self, mut is_wanted: impl FnMut(&str) -> bool) -> Vec<Entry> {
        let sections = if self == Self::Trace { table::TRACE } else { table::PROFILE };
        let mut entries = Vec::new();
        let mut ancestors = Vec::new();
        for (unit, rows) in sections {
            for (indented, display_name, rule) in *rows {
                let name = indented.trim_start();
                let depth = indented.len() - name.len();
                ancestors.truncate(depth);
                let is_foreign = matches!(rule, Rule::Analysed) && self == Self::Profile;
                if ancestors.len() == depth && !is_foreign && is_wanted(name) {
                    let parent = ancestors.last().copied();
                    ancestors.push(entries.len());
                    entries.push(Entry { name, display_name, unit, rule, parent });
                }
            }
        }
        entries
    }
}

struct Entry {
    name: &'static str,
    display_name: &'static str,
    unit: &'static str,
    rule: &'static Rule,
    parent: Option<usize>,
}

/// The rows that all metrics of the hierarchy are sums of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// A metric of the input.
    Input(usize),
    /// What [`Remapped`] computes for this metric of the hierarchy.
    Computed(usize),
}

/// Sources with their factors. Those that cancel are gone, so that a zero is exact.
type Terms = Vec<(Source, i32)>;

fn add_terms(terms: &mut Terms, others: &Terms, sign: i32) {
    for &(source, factor) in others {
        match terms.iter_mut().find(|(known, _)| *known == source) {
            Some((_, known)) => *known += sign * factor,
            None => terms.push((source, sign * factor)),
        }
    }
    terms.retain(|&(_, factor)| factor != 0);
}

/// The metrics that one profile gets. Branches for paradigms that it does not use are left out.
pub struct Hierarchy {
    entries: Vec<Entry>,
    metrics: Vec<Metric>,
    /// By region: its class. Regions of a class pass the same tests.
    classes: Vec<usize>,
    /// By class and metric.
    terms: Vec<Vec<Terms>>,
    time: Option<usize>,
}

impl Hierarchy {
    pub fn new(definitions: &Definitions) -> Self {
        let origin = Origin::of(definitions);
        let mut selector = Selector::new(origin);
        let mut called: Vec<_> = definitions.call_nodes.iter().map(|node| node.region).collect();
        called.sort_unstable();
        called.dedup();
        let entries = origin.entries_if(|name| {
            let mut conditions = table::CONDITIONS.iter().filter(|(it, _)| it.contains(&name));
            let is_met = conditions.all(|(_, test)| {
                called.iter().any(|&region| selector.holds(test, &definitions.regions[region]))
            });
            is_met && (name != "imbalance" || definitions.locations.len() > 1)
        });

        let mut classes = vec![0; definitions.regions.len()];
        let mut verdicts: Vec<Vec<bool>> = Vec::new();
        for region in called {
            let passed = pass_tests(&entries, &mut selector, &definitions.regions[region]);
            classes[region] = verdicts.iter().position(|it| *it == passed).unwrap_or_else(|| {
                verdicts.push(passed);
                verdicts.len() - 1
            });
        }
        let terms = verdicts.iter().map(|passed| {
            let expansion = Expansion { entries: &entries, definitions, passed };
            (0..entries.len()).map(|metric| expansion.terms(metric)).collect()
        });
        let (terms, metrics) = (terms.collect(), entries.iter().map(define).collect());
        Self { entries, metrics, classes, terms, time: find_stored(definitions, "time") }
    }

    /// In pre-order. A metric's value includes those of the metrics below it.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    pub fn find(&self, unique_name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name == unique_name)
    }

    fn terms(&self, metric: usize, region: usize) -> &Terms {
        &self.terms[self.classes[region]][metric]
    }
}

fn define(entry: &Entry) -> Metric {
    let value_type = if entry.unit == "sec" { ValueType::Double } else { ValueType::Uint64 };
    Metric {
        parent: entry.parent,
        display_name: entry.display_name.into(),
        ..Metric::new(entry.name, MetricKind::Exclusive, value_type, entry.unit)
    }
}

/// Per entry, whether the region passes its test and those of the entries above it.
fn pass_tests(entries: &[Entry], selector: &mut Selector, region: &Region) -> Vec<bool> {
    let mut passed = Vec::with_capacity(entries.len());
    for entry in entries {
        let passes = entry.parent.is_none_or(|parent| passed[parent])
            && match entry.rule {
                Rule::Time(test) | Rule::Count(_, test) => selector.holds(test, region),
                _ => true,
            };
        passed.push(passes);
    }
    passed
}

fn find_stored(definitions: &Definitions, name: &str) -> Option<usize> {
    definitions.find_metric(name).filter(|&at| !definitions.metrics[at].kind.is_derived())
}

/// Resolves the rules for one class of regions.
struct Expansion<'a> {
    entries: &'a [Entry],
    definitions: &'a Definitions,
    passed: &'a [bool],
}

impl Expansion<'_> {
    fn terms(&self, metric: usize) -> Terms {
        let entry = &self.entries[metric];
        let computed = vec![(Source::Computed(metric), 1)];
        match entry.rule {
            Rule::Stored | Rule::Analysed => self.input(entry.name),
            // A file that was remapped before may have kept only the result.
            Rule::Count(name, _) if self.input(name).is_empty() => self.input(entry.name),
            Rule::Time(_) | Rule::Count(..) if !self.passed[metric] => Terms::new(),
            Rule::Time(_) => self.busy_time(),
            Rule::Count(name, _) => self.input(name),
            Rule::Children => {
                self.sum(Terms::new(), 1, |at| self.entries[at].parent == Some(metric))
            }
            Rule::Remainder => {
                let whole = entry.parent.map(|parent| self.terms(parent)).unwrap_or_default();
                self.sum(whole, -1, |at| at != metric && self.entries[at].parent == entry.parent)
            }
            Rule::Difference(whole, part) => {
                self.sum(self.input(whole), -1, |at| self.entries[at].name == *part)
            }
            Rule::Total => self
                .sum(self.busy_time(), 1, |at| matches!(self.entries[at].rule, Rule::IdleThreads)),
            _ => computed,
        }
    }

    fn sum(&self, mut terms: Terms, sign: i32, is_part: impl Fn(usize) -> bool) -> Terms {
        for part in (0..self.entries.len()).filter(|&at| is_part(at)) {
            add_terms(&mut terms, &self.terms(part), sign);
        }
        terms
    }

    /// If the input has idle threads, its time includes them.
    fn busy_time(&self) -> Terms {
        let mut terms = self.input("time");
        add_terms(&mut terms, &self.input("omp_idle_threads"), -1);
        terms
    }

    fn input(&self, name: &str) -> Terms {
        find_stored(self.definitions, name).map(|at| (Source::Input(at), 1)).into_iter().collect()
    }
}
