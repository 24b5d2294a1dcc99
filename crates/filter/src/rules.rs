//! An ordered list of rules, indexed so that long generated lists stay fast.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use crate::glob::Glob;
use crate::{Subject, Verdict, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Include,
    Exclude,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    DisplayName,
    LinkerName,
}

#[derive(Debug)]
pub struct Rule {
    pub pattern: String,
    pub target: Target,
    verb: Verb,
    matched: AtomicBool,
}

impl Rule {
    pub fn new(verb: Verb, target: Target, pattern: &str) -> Self {
        Self { pattern: pattern.to_owned(), target, verb, matched: AtomicBool::new(false) }
    }

    pub fn is_catch_all(&self) -> bool {
        self.pattern == "*"
    }

    pub fn has_matched(&self) -> bool {
        self.matched.load(Relaxed)
    }
}

#[derive(Debug, Default)]
pub struct Rules {
    rules: Vec<Rule>,
    as_written: Index,
    without_return_type: Index,
}

impl Rules {
    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter()
    }

    pub fn push(&mut self, rule: Rule) {
        self.as_written.insert(&rule.pattern, self.rules.len());
        if rule.target == Target::DisplayName
            && let Some(rest) = names::pattern_after_return_type(&rule.pattern)
        {
            self.without_return_type.insert(rest, self.rules.len());
        }
        self.rules.push(rule);
    }

    pub fn append(&mut self, other: Self) {
        other.rules.into_iter().for_each(|rule| self.push(rule));
    }

    pub fn verdict(&self, subject: &Subject) -> Verdict {
        self.verdict_among(subject, "")
    }

    /// Heeds only the patterns that start with `prefix`.
    pub fn verdict_among(&self, subject: &Subject, prefix: &str) -> Verdict {
        // Positions in the list; `None` sorts before them all.
        let (mut excluded, mut included, mut requested) = (None, None, None);
        for position in
            self.matching(subject).filter(|&at| self.rules[at].pattern.starts_with(prefix))
        {
            let rule = &self.rules[position];
            rule.matched.store(true, Relaxed);
            let last = match rule.verb {
                Verb::Exclude => &mut excluded,
                Verb::Include if rule.is_catch_all() => &mut included,
                Verb::Include => &mut requested,
            };
            *last = Some(position).max(*last);
        }
        if requested > excluded {
            Verdict::Requested
        } else if excluded > included {
            Verdict::Excluded
        } else {
            Verdict::Included
        }
    }

    /// The positions of all rules that match, in no order.
    fn matching(&self, subject: &Subject) -> impl Iterator<Item = usize> {
        let other_name = subject.linker_name.filter(|name| *name != subject.name);
        let by_name = self.as_written.matching(subject.name).filter(move |&position| {
            other_name.is_none() || self.rules[position].target == Target::DisplayName
        });
        let by_linker_name = other_name.into_iter().flat_map(move |name| {
            self.as_written.matching(name).filter(move |&position| {
                let rule = &self.rules[position];
                rule.target == Target::LinkerName
                    || names::may_mean_linker_name(&rule.pattern, name)
            })
        });
        let by_declaration = names::declarations_after_return_type(subject)
            .flat_map(|name| self.without_return_type.matching(name));
        by_name.chain(by_linker_name).chain(by_declaration)
    }
}

/// Patterns, grouped by the plain text that they start with.
#[derive(Debug, Default)]
struct Index {
    by_prefix: FxHashMap<String, Vec<(Glob, usize)>>,
    prefix_lengths: BTreeSet<usize>,
}

impl Index {
    fn insert(&mut self, pattern: &str, position: usize) {
        let (prefix, rest) = Glob::split_prefix(pattern);
        self.prefix_lengths.insert(prefix.len());
        self.by_prefix
            .entry(prefix)
            .or_insert_with(|| Vec::with_capacity(1))
            .push((rest, position));
    }

    fn matching(&self, name: &str) -> impl Iterator<Item = usize> {
        (self.prefix_lengths.range(..=name.len()))
            .filter_map(|&length| name.split_at_checked(length))
            .filter_map(|(prefix, rest)| Some((self.by_prefix.get(prefix)?, rest)))
            .flat_map(|(globs, rest)| globs.iter().filter(move |(glob, _)| glob.matches(rest)))
            .map(|(_, position)| *position)
    }
}
