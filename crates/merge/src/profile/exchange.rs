//! Rank 0 asks each rank for the values that it is about to write.
//!
//! An answer lists the rows in which the rank has a value: a position, then 8 bytes per column.
//! These are the bulk of a merge, so they bypass the general encoding.

use std::ops::Range;

use scorep_model::{Transport, TransportError};
use serde::{Deserialize, Serialize};

use super::tiles::{Strip, Tile};
use super::values::{Holdings, OwnValues, Which};
use crate::Error;
use crate::ranks::direct::ask;
use crate::ranks::{WRITER, message};

/// `None` releases the rank.
type Request = Option<Wanted>;

#[derive(Serialize, Deserialize)]
struct Wanted {
    metric: Which,
    positions: Range<usize>,
}

/// Answers rank 0 until it has written this rank's values or given up.
pub fn serve(holdings: Holdings, transport: &mut dyn Transport) -> Result<(), Error> {
    let mut request: Request = message::receive(transport, WRITER)?;
    // Only now, so that no more than the ranks of one strip hold their values twice.
    let own = holdings.values(0..holdings.parts.count()).inspect_err(|_| transport.give_up())?;
    while let Some(Wanted { metric, positions }) = request {
        let mut answer = Vec::new();
        own.for_each_row(&metric, positions, |position, bits| {
            answer.extend((position as u32).to_le_bytes());
            bits.iter().for_each(|bits| answer.extend(bits.to_le_bytes()));
        });
        transport.send(WRITER, &answer)?;
        request = message::receive(transport, WRITER)?;
    }
    Ok(())
}

/// Rank 0's side. Dropping it releases the other ranks, whatever went wrong.
pub struct Collector<'a> {
    holdings: Holdings<'a>,
    transport: &'a mut dyn Transport,
    /// This rank and all after it wait for a request.
    first_waiting: u32,
}

impl<'a> Collector<'a> {
    pub fn new(holdings: Holdings<'a>, transport: &'a mut dyn Transport) -> Self {
        Self { holdings, transport, first_waiting: WRITER + 1 }
    }

    pub fn own_values(&self, strip: &Strip) -> Result<OwnValues, Error> {
        self.holdings.values(strip.parts.clone())
    }

    /// Fills `tile` with the strip's share of the rows at these ascending positions.
    pub fn fetch(
        &mut self,
        strip: &Strip,
        own: &OwnValues,
        metric: &Which,
        positions: &[usize],
        tile: &mut Tile,
    ) -> Result<(), TransportError> {
        tile.reset(positions, strip.columns.len());
        let positions = positions[0]..positions[positions.len() - 1] + 1;
        own.for_each_row(metric, positions.clone(), |position, bits| {
            let row = tile.row_mut(position).expect("a row with a value is stored");
            row[..bits.len()].copy_from_slice(bits);
        });
        let request: Request = Some(Wanted { metric: metric.clone(), positions });
        ask(
            self.transport,
            strip.ranks.clone(),
            |_| &request,
            |transport, rank| {
                let columns = &strip.rank_columns[(rank - strip.ranks.start) as usize];
                store(&transport.receive(rank)?, columns, tile)
                    .ok_or_else(|| message::unreadable(rank))
            },
        )
    }

    /// Lets the ranks below `end` go on.
    pub fn release(&mut self, end: u32) {
        for rank in std::mem::replace(&mut self.first_waiting, end)..end {
            // A rank that cannot be reached changes nothing about the file.
            let _ = message::send(self.transport, rank, &Request::None);
        }
    }
}

impl Drop for Collector<'_> {
    fn drop(&mut self) {
        self.release(self.transport.size());
    }
}

fn store(mut answer: &[u8], columns: &Range<usize>, tile: &mut Tile) -> Option<()> {
    while !answer.is_empty() {
        let (position, rest) = answer.split_first_chunk()?;
        let (values, rest) = rest.split_at_checked(8 * columns.len())?;
        let row = tile.row_mut(u32::from_le_bytes(*position) as usize)?;
        for (bits, bytes) in row[columns.clone()].iter_mut().zip(values.as_chunks().0) {
            *bits = u64::from_le_bytes(*bytes);
        }
        answer = rest;
    }
    Some(())
}
