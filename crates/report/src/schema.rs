//! The report, field by field as `--json` gives it. `docs/report.md` documents the schema.
//!
//! Times are in seconds and, unless said otherwise, summed over threads. Shares lie in 0..=1.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::budget::ratio;
pub use crate::findings::FindingKind;

/// Rises when a field goes or changes its meaning, not when one is added.
pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub run: Run,
    pub split: Split,
    /// Absent for a run of one thread.
    pub efficiencies: Option<Efficiencies>,
    /// The most time at stake first.
    pub findings: Vec<Finding>,
    /// All of them, the most time of their own first.
    pub functions: Vec<Function>,
    /// In pre-order, with throttled functions folded into their callers.
    pub call_paths: Vec<CallPath>,
    pub ranks: Vec<Rank>,
    pub trust: Trust,
}

impl Report {
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }

    /// The functions with most time of their own, and their shares. A kernel is set against the
    /// run's length, and any other function against the time in which threads were not idle.
    pub fn top_functions(&self) -> impl Iterator<Item = (&Function, f64)> {
        let shown = |it: &&Function| it.category != Category::GpuIdle && it.exclusive.sum > 0.0;
        self.functions.iter().filter(shown).map(|it| match it.category {
            Category::Kernel => (it, ratio(it.exclusive.mean, self.run.seconds)),
            _ => (it, ratio(it.exclusive.sum, self.split.worked())),
        })
    }

    /// What to say in the place of findings, if there are none.
    pub fn without_findings(&self) -> &'static str {
        match self.trust.partial {
            Some(_) => "No findings in the calls that had ended.",
            None if self.run.seconds == 0.0 => "No findings: the profile holds no times.",
            None => "No findings: no one cause of waiting or idleness stands out.",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The directory, or the one file that was asked for.
    pub experiment: String,
    pub profile: Option<String>,
    pub trace: Option<String>,
    /// The command line, as far as it was recorded.
    pub program: String,
    pub creator: String,
    /// Wall-clock time of the longest process.
    pub seconds: f64,
    /// The same without starting and ending MPI. Efficiencies refer to this.
    pub working_seconds: f64,
    pub hosts: usize,
    pub processes: usize,
    /// Of all processes together.
    pub threads: usize,
    pub gpu_streams: usize,
}

/// What the CPU threads did. The parts add up to the threads times [`Run::seconds`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub computation: f64,
    pub mpi: f64,
    pub openmp: f64,
    pub pthread: f64,
    /// In calls that drive a GPU or wait for it.
    pub gpu: f64,
    pub io: f64,
    /// In regions of the measurement's own, such as flushing a trace buffer.
    pub measurement: f64,
    pub idle: f64,
}

impl Split {
    /// Each part with its title.
    pub fn parts(&self) -> [(&'static str, f64); 8] {
        [
            ("computation", self.computation),
            ("MPI", self.mpi),
            ("OpenMP", self.openmp),
            ("POSIX threads", self.pthread),
            ("GPU", self.gpu),
            ("I/O", self.io),
            ("measurement", self.measurement),
            ("idle", self.idle),
        ]
    }

    pub fn total(&self) -> f64 {
        self.parts().iter().map(|part| part.1).sum()
    }

    pub fn worked(&self) -> f64 {
        self.total() - self.idle
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Efficiencies {
    /// The product of the next two.
    pub parallel: f64,
    pub load_balance: f64,
    pub communication: f64,
    /// With both ranks and threads: the factor of `parallel` that MPI explains.
    pub mpi: Option<f64>,
    /// With both ranks and threads: the other factor.
    pub threads: Option<f64>,
    /// The share of the run in which the GPUs had work.
    pub gpu: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// The time at stake, as wall-clock time: what the run would save at best.
    pub seconds: f64,
    /// Of [`Run::seconds`].
    pub share: f64,
    /// One sentence: what happens where, and why.
    pub summary: String,
    /// What to try.
    pub advice: String,
    /// Where the time is lost.
    pub site: Site,
    /// The code that causes it, if that lies elsewhere.
    pub cause: Option<Site>,
    /// The longest such wait, in seconds since the start of the trace.
    pub time_range: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// A [`CallPath::id`].
    pub call_path: usize,
    /// The names on the call path, outermost first.
    pub path: Vec<String>,
    /// For a library call without a known call site: the function whose first line follows.
    #[serde(default)]
    pub caller: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// First and last of each run of [`Rank::rank`]s.
    pub ranks: Vec<[u32; 2]>,
}

/// Over processes, each with the sum of its threads. A process that was never there counts as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub sum: f64,
    pub min: f64,
    pub mean: f64,
    pub max: f64,
    pub max_rank: u32,
}

/// The part of [`Split`] that a region's own time goes to, or `Kernel` for work on a GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    #[default]
    Computation,
    Mpi,
    Openmp,
    Pthread,
    Gpu,
    Io,
    Measurement,
    Kernel,
    /// The gaps between kernels.
    GpuIdle,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub category: Category,
    /// Then `visits` is a lower bound, and its time counts as its callers'.
    pub throttled: bool,
    pub visits: u64,
    pub exclusive: Spread,
    /// With callees, and counted once in a recursion.
    pub inclusive: f64,
    /// The [`CallPath::id`] with most of its own time.
    pub call_path: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallPath {
    /// The index of its call node in [`Experiment::profile`](crate::Experiment::profile).
    pub id: usize,
    pub parent: Option<usize>,
    /// Indexes [`Report::functions`].
    pub function: usize,
    /// The file and line from which a library's function is called.
    #[serde(default)]
    pub call_site: Option<(String, u32)>,
    pub visits: u64,
    pub exclusive: Spread,
    pub inclusive: Spread,
    pub bytes_sent: u64,
    pub bytes_received: u64,
}

/// A process. Outside MPI it has rank 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rank {
    pub rank: u32,
    pub host: String,
    pub threads: usize,
    /// Wall-clock time.
    pub seconds: f64,
    pub split: Split,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trust {
    /// The estimated wall-clock time that measuring added, on the thread with most events.
    pub overhead_seconds: f64,
    /// Of [`Run::seconds`].
    pub overhead_share: f64,
    /// The names of the throttled functions.
    pub throttled: Vec<String>,
    /// Why the results do not cover a whole run, if they do not.
    pub partial: Option<String>,
    /// Where the threads of a crashed or hung run stood, the likeliest cause first.
    pub standstill: Vec<Standstill>,
    /// What else is missing or doubtful, one sentence each.
    pub notes: Vec<String>,
}

/// A place in which threads stood when the run ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standstill {
    /// Empty outside MPI.
    pub ranks: Vec<[u32; 2]>,
    pub thread: String,
    /// Such as a signal's name, if it met this thread.
    pub ending: Option<String>,
    /// Outermost first. The middle of a long one reads like `(30 more)`.
    pub path: Vec<String>,
    /// The longest that one of them had been in the innermost call.
    pub seconds: f64,
}
