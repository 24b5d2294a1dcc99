//! The self-contained result of one process.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Labels, Metric, MetricId, Region, RegionId, Trace};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub process: Process,
    /// The first is [`RegionId::PROGRAM`]. Some may be on no call path.
    pub regions: Vec<Region>,
    /// Those besides the ones in [`Values`].
    pub metrics: Vec<Metric>,
    /// The main thread comes first.
    pub locations: Vec<Location>,
    pub notes: Notes,
    pub trace: Option<Trace>,
    /// A file holds them after all else, from version 2 on.
    #[serde(skip)]
    pub labels: Labels,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    /// The rank in `MPI_COMM_WORLD`, or `None` outside an MPI job.
    pub rank: Option<u32>,
    pub machine: String,
    pub host: String,
    pub program: Program,
    pub ticks_per_second: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    pub path: String,
    pub arguments: Vec<String>,
}

impl Program {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.path].into_iter().chain(&self.arguments).map(String::as_str)
    }

    pub fn command_line(&self) -> String {
        self.words().collect::<Vec<_>>().join(" ")
    }
}

/// The call tree of one thread or GPU stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub kind: ThreadKind,
    /// The root comes first, and every parent before its children.
    pub call_paths: Vec<CallPath>,
}

/// Locations are listed in this type's order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ThreadKind {
    Main,
    /// The thread's number in each enclosing team, outermost first.
    OpenMp(Vec<u32>),
    /// Numbered from 1 in the order of their first events.
    Pthread(u32),
    Stream(StreamName),
    /// Holds the values that plug-ins measure at times of their own. Only a trace has it.
    Metrics,
}

/// A CUDA stream, by the numbers that CUPTI gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StreamName {
    pub context: u32,
    pub device: u32,
    pub stream: u32,
}

impl ThreadKind {
    /// The GPU context of a stream.
    pub fn context(&self) -> Option<u32> {
        if let Self::Stream(name) = self { Some(name.context) } else { None }
    }
}

/// Visits with different parameters are different call paths.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub value: ParameterValue,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParameterValue {
    Signed(i64),
    Unsigned(u64),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallPath {
    /// An index into the same list; `None` for the root.
    pub parent: Option<u32>,
    pub region: RegionId,
    pub parameters: Vec<Parameter>,
    pub values: Values,
    /// In the bits of each metric's [`crate::ValueType`].
    pub amounts: Vec<(MetricId, u64)>,
}

/// A worker thread has no visits on the path that leads to its parallel region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Values {
    pub visits: u64,
    /// Includes the children.
    pub ticks: u64,
    /// The shortest visit; `u64::MAX` when none ended.
    pub min_ticks: u64,
    pub max_ticks: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

impl Default for Values {
    fn default() -> Self {
        Self {
            visits: 0,
            ticks: 0,
            min_ticks: u64::MAX,
            max_ticks: 0,
            bytes_sent: 0,
            bytes_received: 0,
        }
    }
}

/// What a reader must know to judge the values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    /// Functions that switched their probes off, so that their visits are a lower bound.
    pub throttled: Vec<RegionId>,
    /// Filter patterns that matched nothing.
    pub unmatched_patterns: Vec<String>,
    pub dropped_events: u64,
    /// The deepest call stack, if it passed the limit and was folded.
    pub collapsed_depth: Option<u64>,
    pub remarks: Remarks,
}

/// Warnings that a job gives once, at its end: each text with the names that it applies to.
pub type Remarks = BTreeMap<String, BTreeSet<String>>;
