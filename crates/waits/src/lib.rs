//! Finds wait states, their causes and the critical path in an OTF2 trace. The analysis is a chain
//! of stages, which `pipeline` lists. Each stage works on shards of the trace, on all cores and all
//! ranks, and hands records to later ones through an `Exchange`, which sorts them and spills them
//! to disk. So no stage holds a trace or waits for a partner's event, and since all sums are whole
//! ticks, the result does not depend on who did the work.
//!
//! ```no_run
//! use scorep_waits::{Metric, Options, analyse};
//!
//! let analysis = analyse("traces.otf2".as_ref(), &Options::default(), &())?;
//! for cell in analysis.values()?.of(Metric::LateSender) {
//!     println!("{} s in {}", cell.value, analysis.path_name(cell.node));
//! }
//! # Ok::<(), scorep_waits::Error>(())
//! ```

#![forbid(unsafe_code)]

mod catalogue;
mod causes;
mod clocks;
mod error;
mod matching;
mod metric;
mod pipeline;
mod records;
mod regions;
mod result;
mod scan;
mod settle;
mod spill;
mod tally;
mod throttled;
mod visitor;

use std::path::{Path, PathBuf};

pub use error::Error;
pub use metric::{Metric, Unit};
pub use records::PathId;
pub use result::{Analysis, Cause, Cell, Finding, Traffic, Values, check_writable};
pub use spill::Ranks;
pub use visitor::{Listener, Message, Segment, Visitor, Wait};

#[derive(Clone, Debug)]
pub struct Options {
    pub critical_path: bool,
    pub delay_costs: bool,
    /// Moves receives that are stamped before their sends.
    pub time_correct: bool,
    /// Fills [`Analysis::causes`], which needs `delay_costs`, and [`Analysis::traffic`].
    pub details: bool,
    /// All cores unless given.
    pub threads: Option<usize>,
    /// Where to spill. Unless given: beside the trace or, if that is read-only, in `TMPDIR`.
    pub scratch: Option<PathBuf>,
    /// How many bytes of intermediate records may stay in memory.
    pub memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            critical_path: true,
            delay_costs: true,
            time_correct: false,
            details: true,
            threads: None,
            scratch: None,
            memory: 64 << 20,
        }
    }
}

/// Analyses the trace of the `.otf2` file `anchor` in this process.
pub fn analyse(anchor: &Path, options: &Options, visitor: &dyn Visitor) -> Result<Analysis, Error> {
    let analysis = analyse_together(anchor, options, &Ranks::ALONE, visitor)?;
    Ok(analysis.expect("the only rank is the first"))
}

/// Does one rank's share. Rank 0 gets the result, and each visitor sees what its rank found.
pub fn analyse_together(
    anchor: &Path,
    options: &Options,
    ranks: &Ranks,
    visitor: &dyn Visitor,
) -> Result<Option<Analysis>, Error> {
    pipeline::run(anchor, options, ranks, visitor)
}
