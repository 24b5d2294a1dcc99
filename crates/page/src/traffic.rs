//! The communication matrix.

use std::collections::BTreeMap;

use scorep_waits::Analysis;
use serde::Serialize;

use crate::tree::process_names;

/// With more processes than this, neighbours share a row and a column.
const MOST_ROWS: usize = 256;

#[derive(Serialize)]
pub(crate) struct Traffic {
    processes: Vec<String>,
    block: usize,
    cells: Vec<(usize, usize, u64, u64)>,
}

impl Traffic {
    pub fn new(analysis: &Analysis) -> Option<Self> {
        let last_used = analysis.traffic.iter().map(|it| it.sender.max(it.receiver)).max()?;
        // The contexts of GPUs follow the ranks, and send nothing.
        let groups = &analysis.definitions.location_groups;
        let last_rank = groups.iter().rposition(|group| group.kind == "process").unwrap_or(0);
        let mut processes = process_names(&analysis.definitions);
        processes.truncate(last_used.max(last_rank) + 1);

        let block = processes.len().div_ceil(MOST_ROWS);
        let mut sums = BTreeMap::<_, (u64, u64)>::new();
        for pair in &analysis.traffic {
            let sum = sums.entry((pair.sender / block, pair.receiver / block)).or_default();
            *sum = (sum.0 + pair.messages, sum.1.saturating_add(pair.bytes));
        }
        let cells = sums.into_iter().map(|((from, to), sum)| (from, to, sum.0, sum.1)).collect();
        Some(Self { processes, block, cells })
    }
}
