//! What `scorep-score` reports: time and visits by region and type, and the size of a trace of
//! the same run, with and without a filter.

mod filtering;
mod generate;
mod processes;
mod records;
mod table;
mod tally;
mod trace_size;

use cubex::Region;

use crate::RegionType;
pub use generate::{Criteria, GeneratedFilter};
pub use table::{Layout, SortKey, Table};
pub use tally::{Error, score};

pub struct Score<'a> {
    pub unfiltered: Breakdown,
    /// Present if there is a filter.
    pub filtered: Option<Filtered>,
    /// Those that were visited or sampled.
    pub regions: Vec<RegionScore<'a>>,
    /// Whether the profile counts samples.
    pub has_hits: bool,
    /// The most locations in one process.
    pub most_locations: usize,
    /// The size of the whole trace, with the filter if there is one.
    pub trace_bytes: u64,
}

pub struct Breakdown {
    pub all: Figures,
    pub by_type: Vec<(RegionType, Figures)>,
}

pub struct Filtered {
    pub kept: Breakdown,
    pub dropped: Figures,
}

pub struct RegionScore<'a> {
    pub region: &'a Region,
    pub region_type: RegionType,
    pub figures: Figures,
    /// Whether some filter could drop it.
    pub is_filterable: bool,
    pub is_dropped: bool,
}

impl RegionScore<'_> {
    pub fn mangled_name(&self) -> &str {
        filtering::mangled_name(self.region)
    }
}

/// Sums over a set of call paths and all locations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    /// Trace bytes of all processes.
    pub bytes: u64,
    /// Trace bytes of the process that has the most.
    pub max_buffer: u64,
    pub visits: u64,
    pub hits: u64,
    /// Without callees.
    pub seconds: f64,
}

impl Figures {
    pub fn microseconds_per_visit(&self) -> f64 {
        if self.visits == 0 { 0.0 } else { self.seconds / self.visits as f64 * 1e6 }
    }
}

/// 0 if there is no whole.
fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { 100.0 * part / whole } else { 0.0 }
}
