//! What changed from one run to another.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::run::measure;
use crate::{CallPath, Error, Input, Run, SCHEMA_VERSION, Usage};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// `scorep-report/diff`.
    pub schema: String,
    pub version: u32,
    pub old: Run,
    pub new: Run,
    /// How much longer the new run took: 0.05 is 5%. Negative if it was faster.
    pub growth: f64,
    pub gate: Option<Gate>,
    /// The functions that were throttled in either run, and count as their callers in both.
    pub folded: Vec<String>,
    pub paths: Vec<CallPath>,
    /// One for each path, the largest first.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// An index in [`Diff::paths`].
    pub path: usize,
    /// Absent if the path is new.
    pub old: Option<Usage>,
    /// Absent if the path is gone.
    pub new: Option<Usage>,
    /// New less old [`Usage::seconds`].
    pub seconds: f64,
    /// New less old [`Usage::max_seconds`].
    pub max_seconds: f64,
}

impl Change {
    /// The mean alone would hide a change on one rank of many.
    pub fn size(&self) -> f64 {
        self.seconds.abs().max(self.max_seconds.abs())
    }
}

/// The verdict of `--fail-above`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    /// The most [`Diff::growth`] that passes.
    pub limit: f64,
    pub failed: bool,
}

impl Diff {
    pub fn new(old: Input, new: Input, threshold: Option<Threshold>) -> Result<Self, Error> {
        let (common, runs) = measure(&[old, new])?;
        let (old, new) = (runs[0].run.clone(), runs[1].run.clone());
        // A run that crashed early must not pass as a fast one.
        let partial = [&new, &old].into_iter().find_map(|it| Some((it, it.partial.clone()?)));
        if let (Some((run, why)), Some(_)) = (partial, threshold) {
            return Err(Error::Partial { run: run.name.clone(), why });
        }
        let change = |path: usize| {
            let (old, new) = (runs[0].usage[path], runs[1].usage[path]);
            let (before, after) = (old.unwrap_or_default(), new.unwrap_or_default());
            let max_seconds = after.max_seconds - before.max_seconds;
            Change { path, old, new, seconds: after.seconds - before.seconds, max_seconds }
        };
        let mut changes: Vec<_> = (0..common.paths.len()).map(change).collect();
        changes.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let growth = (new.seconds - old.seconds) / old.seconds;
        Ok(Self {
            schema: "scorep-report/diff".into(),
            version: SCHEMA_VERSION,
            old,
            new,
            growth,
            gate: threshold.map(|Threshold(limit)| Gate { limit, failed: growth > limit }),
            folded: common.folded,
            paths: common.paths,
            changes,
        })
    }

    pub fn has_failed(&self) -> bool {
        self.gate.is_some_and(|gate| gate.failed)
    }
}

/// A share of the old run's time, parsed from a percentage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold(f64);

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Without the sign, 0.05 could mean 5% as well as 0.05%.
        let percent = text.trim().strip_suffix('%').and_then(|it| it.trim().parse::<f64>().ok());
        match percent {
            Some(percent) if percent.is_finite() && percent >= 0.0 => Ok(Self(percent / 100.0)),
            _ => Err("give a percentage of 0 or more with its sign, such as 5% or 2.5%"),
        }
    }
}
