//! How a program and its call paths gain from more ranks or threads.

use serde::{Deserialize, Serialize};

use crate::run::measure;
use crate::{CallPath, Error, Input, Run, SCHEMA_VERSION};

/// Strong scaling stops at a step that brings less than this share of the ideal saving.
const LEAST_SAVING: f64 = 0.5;
/// Weak scaling stops at a step that adds more than this share of time.
const MOST_GROWTH: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    /// All runs solve the same problem, so time should fall as cores are added.
    Strong,
    /// The problem grows with the cores, so time should stay the same.
    Weak,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    /// `scorep-report/scaling`.
    pub schema: String,
    pub version: u32,
    pub law: Law,
    /// By rising number of cores. The first is the base of all ratios.
    pub points: Vec<Point>,
    /// The functions that were throttled in any run, and count as their callers in all.
    pub folded: Vec<String>,
    pub paths: Vec<CallPath>,
    /// One for each path, the largest loss first.
    pub trends: Vec<Trend>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub run: Run,
    /// Under weak scaling, that of the work done per second.
    pub speedup: f64,
    pub ideal_speedup: f64,
    /// `speedup` over `ideal_speedup`.
    pub efficiency: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trend {
    /// An index in [`Scaling::paths`].
    pub path: usize,
    /// By point: the time without callees on the rank with the most. A mean would make work that
    /// stays on one rank seem to scale.
    pub seconds: Vec<f64>,
    /// How much longer it takes at the last point than it ideally would.
    pub lost_seconds: f64,
    /// The point after which no step scales. Absent if the last step still does.
    pub stops_after: Option<usize>,
}

impl Scaling {
    /// The runs may come in any order.
    pub fn new(inputs: &[Input], law: Law) -> Result<Self, Error> {
        if inputs.len() < 2 {
            return Err(Error::TooFewRuns);
        }
        let (common, mut runs) = measure(inputs)?;
        runs.sort_by_key(|it| it.run.cores);
        if let Some(pair) = runs.windows(2).find(|pair| pair[0].run.cores == pair[1].run.cores) {
            let (first, second) = (pair[0].run.name.clone(), pair[1].run.name.clone());
            return Err(Error::SameSize { first, second, cores: pair[0].run.cores });
        }
        let base = &runs[0].run;
        let point = |run: &Run| {
            let ideal_speedup = run.cores as f64 / base.cores as f64;
            let efficiency = law.ideal(base.seconds, ideal_speedup) / run.seconds;
            Point {
                run: run.clone(),
                speedup: efficiency * ideal_speedup,
                ideal_speedup,
                efficiency,
            }
        };
        let points: Vec<_> = runs.iter().map(|it| point(&it.run)).collect();
        let trend = |path: usize| {
            let seconds = runs.iter().map(|it| it.usage[path].unwrap_or_default().max_seconds);
            Trend::new(path, seconds.collect(), &points, law)
        };
        let mut trends: Vec<_> = (0..common.paths.len()).map(trend).collect();
        trends.sort_by(|a, b| b.lost_seconds.total_cmp(&a.lost_seconds));
        Ok(Self {
            schema: "scorep-report/scaling".into(),
            version: SCHEMA_VERSION,
            law,
            points,
            folded: common.folded,
            paths: common.paths,
            trends,
        })
    }
}

impl Law {
    /// What `seconds` should become on `factor` times the cores.
    fn ideal(self, seconds: f64, factor: f64) -> f64 {
        match self {
            Self::Strong => seconds / factor,
            Self::Weak => seconds,
        }
    }

    fn holds(self, before: f64, after: f64, factor: f64) -> bool {
        match self {
            Self::Strong => before - after >= LEAST_SAVING * (before - before / factor),
            Self::Weak => after <= before * (1.0 + MOST_GROWTH),
        }
    }
}

impl Trend {
    fn new(path: usize, seconds: Vec<f64>, points: &[Point], law: Law) -> Self {
        let last = points.len() - 1;
        let fails_after = |&at: &usize| {
            let factor = points[at + 1].ideal_speedup / points[at].ideal_speedup;
            !law.holds(seconds[at], seconds[at + 1], factor)
        };
        let stops_after = (0..last).rev().take_while(fails_after).last();
        let lost_seconds = seconds[last] - law.ideal(seconds[0], points[last].ideal_speedup);
        Self { path, seconds, lost_seconds, stops_after }
    }
}
