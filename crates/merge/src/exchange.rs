//! Step 4: rank 0 asks each rank for what it is about to write.
//!
//! No rank sends unasked, or the MPI library would pile up the whole matrix on rank 0. No rank
//! forwards another's values, so what it sends does not grow with the job.

use std::ops::Range;

use scorep_model::{Transport, TransportError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::amounts::JobMetrics;
use crate::message;
use crate::values::{Cell, OwnValues, ProcessEntry, Which};

const WRITER: u32 = 0;
/// Enough to hide the network's latency, and few enough for short queues in the MPI library.
const OPEN_REQUESTS: u32 = 32;

#[derive(Serialize, Deserialize)]
enum Request {
    Processes,
    Cells { metric: Which, positions: Range<usize> },
    Stop,
}

/// Answers rank 0 until it has written the profile or given up.
pub fn serve(mut own: OwnValues, transport: &mut dyn Transport) -> Result<(), TransportError> {
    loop {
        match message::receive(transport, WRITER)? {
            Request::Processes => {
                message::send(transport, WRITER, &(&own.processes, own.amounts.used()))?
            }
            Request::Cells { metric, positions } => {
                message::send(transport, WRITER, &own.cells(&metric, positions))?;
            }
            Request::Stop => return Ok(()),
        }
    }
}

/// Rank 0's side. Dropping it releases the other ranks, whatever went wrong.
pub struct Collector<'a> {
    own: OwnValues,
    transport: &'a mut dyn Transport,
    pub further_metrics: JobMetrics,
    /// Per rank, and one more for the length of a row.
    first_columns: Vec<usize>,
}

impl<'a> Collector<'a> {
    /// Also returns all processes, in the order of their columns.
    pub fn new(
        own: OwnValues,
        transport: &'a mut dyn Transport,
    ) -> Result<(Self, Vec<ProcessEntry>), TransportError> {
        let mut by_rank = vec![own.processes.clone()];
        let mut further_metrics = JobMetrics::default();
        further_metrics.add(own.amounts.used());
        let mut collector = Self { own, transport, further_metrics, first_columns: vec![0] };
        ask_all(collector.transport, &Request::Processes, |_, (entries, metrics)| {
            by_rank.push(entries);
            collector.further_metrics.add(metrics);
        })?;
        let mut columns = 0;
        for processes in &by_rank {
            columns += processes.iter().map(|process| process.threads.len()).sum::<usize>();
            collector.first_columns.push(columns);
        }
        Ok((collector, by_rank.into_iter().flatten().collect()))
    }

    pub fn row_length(&self) -> usize {
        self.first_columns[self.first_columns.len() - 1]
    }

    /// Fills `block` with the rows at these ascending positions.
    pub fn fetch(
        &mut self,
        metric: Which,
        positions: &[usize],
        block: &mut Vec<u64>,
    ) -> Result<(), TransportError> {
        let row_length = self.row_length();
        block.clear();
        block.resize(positions.len() * row_length, 0);
        let (Some(&first), Some(&last)) = (positions.first(), positions.last()) else {
            return Ok(());
        };
        let mut store = |rank: u32, cells: Vec<Cell>| {
            let first_column = self.first_columns[rank as usize];
            for cell in cells {
                let row = positions.partition_point(|&position| position < cell.position);
                block[row * row_length + first_column + cell.column] = cell.bits;
            }
        };
        let range = first..last + 1;
        store(WRITER, self.own.cells(&metric, range.clone()));
        ask_all(self.transport, &Request::Cells { metric, positions: range }, store)
    }
}

impl Drop for Collector<'_> {
    fn drop(&mut self) {
        for rank in 1..self.transport.size() {
            // A rank that cannot be reached changes nothing about the file.
            let _ = message::send(self.transport, rank, &Request::Stop);
        }
    }
}

/// Hands `take` the answers in the order of the ranks, and leaves no request open.
fn ask_all<Answer: DeserializeOwned>(
    transport: &mut dyn Transport,
    request: &Request,
    mut take: impl FnMut(u32, Answer),
) -> Result<(), TransportError> {
    let size = transport.size();
    for first in (1..size).step_by(OPEN_REQUESTS as usize) {
        let ranks = first..size.min(first.saturating_add(OPEN_REQUESTS));
        let sent: Vec<_> = ranks.clone().map(|to| message::send(transport, to, request)).collect();
        let mut outcome = Ok(());
        for (rank, sent) in ranks.zip(sent) {
            let answer = sent.and_then(|()| message::receive(transport, rank));
            outcome = outcome.and(answer.map(|answer| take(rank, answer)));
        }
        outcome?;
    }
    Ok(())
}
