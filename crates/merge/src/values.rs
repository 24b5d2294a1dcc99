//! The values that one rank owns, arranged so that any range of rows is quick to find.

use std::ops::Range;

use cubex::MetricKind;
use scorep_model::{Part, Process, ThreadKind, Topology, Values};
use serde::{Deserialize, Serialize};

use crate::amounts::{Identity, OwnAmounts};
use crate::call_tree::{RowMap, Rows};
use crate::metrics::{METRICS, Metric};

/// What the system tree needs to know of a process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProcessEntry {
    pub rank: Option<u32>,
    pub host: String,
    /// In the order of their columns.
    pub threads: Vec<ThreadKind>,
    pub topologies: Vec<Topology>,
}

/// A value that is not zero.
#[derive(Serialize, Deserialize)]
pub struct Cell {
    pub position: usize,
    /// Counts within the rank.
    pub column: usize,
    /// See [`Metric::bits`].
    pub bits: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Which {
    /// An index into [`METRICS`].
    Standard(usize),
    Further(Identity),
}

struct Entry {
    rows: Rows,
    column: usize,
    values: Values,
}

pub struct OwnValues {
    pub processes: Vec<ProcessEntry>,
    pub amounts: OwnAmounts,
    /// Per column.
    ticks_per_second: Vec<f64>,
    entries: Vec<Entry>,
    sorted_for: MetricKind,
}

impl OwnValues {
    pub fn new(parts: &[Part], row_maps: &[RowMap]) -> Self {
        let mut own = Self {
            processes: Vec::new(),
            amounts: OwnAmounts::default(),
            ticks_per_second: Vec::new(),
            entries: Vec::new(),
            sorted_for: MetricKind::Exclusive,
        };
        for (part, row_map) in parts.iter().zip(row_maps) {
            own.add_part(part, row_map);
        }
        own.sort_for(MetricKind::Exclusive);
        // Call paths fall together where their regions did.
        own.entries.dedup_by(|next, kept| {
            let is_same = (next.rows, next.column) == (kept.rows, kept.column);
            if is_same {
                add(&mut kept.values, &next.values);
            }
            is_same
        });
        own
    }

    fn add_part(&mut self, part: &Part, row_map: &RowMap) {
        let Process { rank, ref host, ticks_per_second, .. } = part.process;
        let mut locations: Vec<_> = part.locations.iter().zip(row_map).collect();
        locations.sort_by_key(|(location, _)| &location.kind);
        let threads = locations.iter().map(|(location, _)| location.kind.clone()).collect();
        self.processes.push(ProcessEntry {
            rank,
            host: host.clone(),
            threads,
            topologies: part.labels.topologies.clone(),
        });
        part.metrics.iter().for_each(|metric| self.amounts.define(metric));
        for (location, rows) in locations {
            let column = self.ticks_per_second.len();
            self.ticks_per_second.push(ticks_per_second);
            for (path, &rows) in location.call_paths.iter().zip(rows) {
                self.entries.push(Entry { rows, column, values: path.values });
            }
            self.amounts.add_location(&part.metrics, location, rows, column);
        }
    }

    fn sort_for(&mut self, kind: MetricKind) {
        self.entries.sort_unstable_by_key(|entry| (entry.rows.position(kind), entry.column));
        self.sorted_for = kind;
    }

    pub fn cells(&mut self, metric: &Which, positions: Range<usize>) -> Vec<Cell> {
        match metric {
            Which::Standard(index) => self.standard_cells(&METRICS[*index], positions),
            Which::Further(metric) => self.amounts.cells(metric, positions),
        }
    }

    fn standard_cells(&mut self, metric: &Metric, positions: Range<usize>) -> Vec<Cell> {
        if self.sorted_for != metric.kind {
            self.sort_for(metric.kind);
        }
        let position = |entry: &Entry| entry.rows.position(metric.kind);
        let first = self.entries.partition_point(|entry| position(entry) < positions.start);
        self.entries[first..]
            .iter()
            .take_while(|entry| position(entry) < positions.end)
            .map(|entry| Cell {
                position: position(entry),
                column: entry.column,
                bits: metric.bits(&entry.values, self.ticks_per_second[entry.column]),
            })
            .filter(|cell| cell.bits != 0)
            .collect()
    }
}

fn add(sum: &mut Values, other: &Values) {
    *sum = Values {
        visits: sum.visits.saturating_add(other.visits),
        ticks: sum.ticks.saturating_add(other.ticks),
        min_ticks: sum.min_ticks.min(other.min_ticks),
        max_ticks: sum.max_ticks.max(other.max_ticks),
        bytes_sent: sum.bytes_sent.saturating_add(other.bytes_sent),
        bytes_received: sum.bytes_received.saturating_add(other.bytes_received),
    };
}
