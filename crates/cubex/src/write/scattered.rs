//! Writes values in any order, into a file that is laid out first.

use std::io::{Seek, Write};

use super::{VALUE_SIZE, WriteError, Writer, check_type, inconsistent};
use crate::definitions::Definitions;
use crate::metric::Value;

/// For a caller that gets its values by location, and so cannot complete one row after another.
/// Values that are never written are zero.
pub struct ScatteredWriter<'a, W: Write + Seek> {
    /// Has written all that precedes the definitions, with holes for the values.
    writer: Writer<'a, W>,
    /// By metric.
    holes: Vec<Hole>,
    /// Where the definitions go.
    end: u64,
}

struct Hole {
    start: u64,
    rows: usize,
}

impl<'a, W: Write + Seek> ScatteredWriter<'a, W> {
    /// `output` must be empty. `positions` has the rows of each metric, as
    /// [`Writer::begin_metric`] takes them.
    pub fn new(
        output: W,
        definitions: &'a Definitions,
        positions: &[Vec<usize>],
    ) -> Result<Self, WriteError> {
        let mut writer = Writer::new(output, definitions)?;
        let mut holes = Vec::new();
        for (metric, positions) in positions.iter().enumerate() {
            let value_count = writer.begin_data(metric, positions)?;
            let start = writer.archive.position();
            writer.archive.move_to(start + value_count * VALUE_SIZE)?;
            writer.archive.end_member()?;
            holes.push(Hole { start, rows: positions.len() });
        }
        Ok(Self { end: writer.archive.position(), writer, holes })
    }

    /// Writes part of a row, which is an index into the metric's `positions`. `T` must be the
    /// metric's type.
    pub fn write_values<T: Value>(
        &mut self,
        metric: usize,
        row: usize,
        first_location: usize,
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<(), WriteError> {
        let (definitions, archive) = (self.writer.definitions, &mut self.writer.archive);
        let row_length = definitions.locations.len();
        let fits = first_location.saturating_add(values.len()) <= row_length;
        let Some(hole) = self.holes.get(metric).filter(|hole| fits && row < hole.rows) else {
            return inconsistent(format!("metric {metric} got values outside its rows"));
        };
        check_type::<T>(&definitions.metrics[metric])?;
        let index = row as u64 * row_length as u64 + first_location as u64;
        archive.move_to(hole.start + index * VALUE_SIZE)?;
        for value in values {
            archive.write(&value.to_le_bytes())?;
        }
        Ok(())
    }

    /// As [`Writer::finish`].
    pub fn finish(mut self) -> Result<W, WriteError> {
        self.writer.archive.move_to(self.end)?;
        self.writer.finish()
    }
}
