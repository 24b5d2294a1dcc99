//! What the user must be told about a run, summed over its ranks.

use scorep_model::{Notes, Remarks};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Throttled on at least one rank; sorted, with one entry per linker name.
    pub throttled: Vec<ThrottledFunction>,
    /// Filter patterns that matched nothing on every rank.
    pub unmatched_patterns: Vec<String>,
    pub dropped_events: u64,
    /// The deepest call stack, if one passed the limit and was folded.
    pub collapsed_depth: Option<u64>,
    pub remarks: Remarks,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ThrottledFunction {
    pub name: String,
    pub linker_name: String,
}

impl Summary {
    /// Leaves out the throttled functions, which have no names yet.
    pub(crate) fn of(notes: &Notes) -> Self {
        Self {
            throttled: Vec::new(),
            unmatched_patterns: notes.unmatched_patterns.clone(),
            dropped_events: notes.dropped_events,
            collapsed_depth: notes.collapsed_depth,
            remarks: notes.remarks.clone(),
        }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        let unmatched: rustc_hash::FxHashSet<_> = other.unmatched_patterns.iter().collect();
        self.unmatched_patterns.retain(|pattern| unmatched.contains(pattern));
        self.dropped_events = self.dropped_events.saturating_add(other.dropped_events);
        self.collapsed_depth = self.collapsed_depth.max(other.collapsed_depth);
        for (text, names) in &other.remarks {
            self.remarks.entry(text.clone()).or_default().extend(names.iter().cloned());
        }
    }
}
