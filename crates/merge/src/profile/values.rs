//! The values that one rank owns, arranged so that any range of rows is quick to find.

use std::ops::Range;

use cubex::MetricKind;
use scorep_model::{Location, Part, Values};
use serde::{Deserialize, Serialize};

use super::amounts::{Identity, JobMetrics, OwnAmounts, Used};
use super::call_tree::{RowIds, Rows};
use super::metrics::{METRICS, Metric};
use crate::regions::RegionIds;
use crate::{Error, Parts, parts};

#[derive(Clone, Serialize, Deserialize)]
pub enum Which {
    /// An index into [`METRICS`].
    Standard(usize),
    Further(Identity),
}

pub fn in_column_order(part: &Part) -> impl Iterator<Item = &Location> {
    let mut locations: Vec<_> = part.locations.iter().collect();
    locations.sort_by_key(|location| &location.kind);
    locations.into_iter()
}

/// One rank's parts, and the rows that their call paths have in the profile.
#[derive(Clone, Copy)]
pub struct Holdings<'a> {
    pub parts: &'a dyn Parts,
    pub region_ids: &'a RegionIds,
    pub row_ids: &'a RowIds,
}

impl Holdings<'_> {
    pub fn further_metrics(self) -> Result<Vec<Used>, Error> {
        let mut metrics = JobMetrics::default();
        parts::for_each(self.parts, |part| {
            let mut amounts = OwnAmounts::default();
            amounts.define(&part.metrics);
            for (location, rows) in self.rows_of(part) {
                amounts.add_location(&part.metrics, location, &rows, 0);
            }
            metrics.add(amounts.used());
            Ok(())
        })?;
        Ok(metrics.used)
    }

    /// Columns count from the first of these parts.
    pub fn values(self, parts: Range<usize>) -> Result<OwnValues, Error> {
        let mut own = OwnValues::default();
        for index in parts {
            let part = self.parts.part(index)?;
            own.amounts.define(&part.metrics);
            for (location, rows) in self.rows_of(&part) {
                own.add_location(&part, location, &rows);
            }
        }
        own.index_rows();
        Ok(own)
    }

    fn rows_of(self, part: &Part) -> impl Iterator<Item = (&Location, Vec<Rows>)> {
        let regions = self.region_ids.of(part);
        in_column_order(part).map(move |location| (location, self.row_ids.of(location, &regions)))
    }
}

struct Entry {
    rows: Rows,
    column: usize,
    values: Values,
}

#[derive(Default)]
pub struct OwnValues {
    amounts: OwnAmounts,
    /// Per column.
    ticks_per_second: Vec<f64>,
    /// Those of one call path lie together.
    entries: Vec<Entry>,
    /// Each call path's position and entries, ascending, for either kind of metric.
    exclusive_rows: Vec<(usize, Range<usize>)>,
    inclusive_rows: Vec<(usize, Range<usize>)>,
}

impl OwnValues {
    fn add_location(&mut self, part: &Part, location: &Location, rows: &[Rows]) {
        let column = self.ticks_per_second.len();
        self.ticks_per_second.push(part.process.ticks_per_second);
        let paths = location.call_paths.iter().zip(rows);
        self.entries.extend(paths.map(|(path, &rows)| Entry { rows, column, values: path.values }));
        if !part.metrics.is_empty() {
            self.amounts.add_location(&part.metrics, location, rows, column);
        }
    }

    fn index_rows(&mut self) {
        self.entries
            .sort_unstable_by_key(|it| (it.rows.position(MetricKind::Exclusive), it.column));
        // Call paths fall together where their regions did.
        self.entries.dedup_by(|next, kept| {
            let is_same = (next.rows, next.column) == (kept.rows, kept.column);
            if is_same {
                add(&mut kept.values, &next.values);
            }
            is_same
        });
        let mut end = 0;
        for of_path in self.entries.chunk_by(|one, next| one.rows == next.rows) {
            let (rows, entries) = (of_path[0].rows, end..end + of_path.len());
            end = entries.end;
            self.exclusive_rows.push((rows.position(MetricKind::Exclusive), entries.clone()));
            self.inclusive_rows.push((rows.position(MetricKind::Inclusive), entries));
        }
        self.inclusive_rows.sort_unstable_by_key(|&(position, _)| position);
    }

    /// Hands `take` the position and the [`Metric::bits`] of each row that is not all zero.
    pub fn for_each_row(
        &self,
        metric: &Which,
        positions: Range<usize>,
        mut take: impl FnMut(usize, &[u64]),
    ) {
        let mut row = vec![0; self.ticks_per_second.len()];
        let mut hand_over = |position, row: &mut [u64]| {
            if row.iter().any(|&bits| bits != 0) {
                take(position, row);
                row.fill(0);
            }
        };
        match metric {
            Which::Standard(index) => {
                let metric = &METRICS[*index];
                for (position, entries) in self.rows_within(metric, positions) {
                    for &Entry { column, ref values, .. } in &self.entries[entries.clone()] {
                        row[column] = metric.bits(values, self.ticks_per_second[column]);
                    }
                    hand_over(*position, &mut row);
                }
            }
            Which::Further(metric) => {
                let mut cells = self.amounts.cells(metric, positions).peekable();
                while let Some((&(position, column), &bits)) = cells.next() {
                    row[column] = bits;
                    if cells.peek().is_none_or(|&(&(next, _), _)| next != position) {
                        hand_over(position, &mut row);
                    }
                }
            }
        }
    }

    fn rows_within(&self, metric: &Metric, positions: Range<usize>) -> &[(usize, Range<usize>)] {
        let rows = match metric.kind {
            MetricKind::Inclusive => &self.inclusive_rows,
            _ => &self.exclusive_rows,
        };
        let index_of = |bound| rows.partition_point(|&(position, _)| position < bound);
        &rows[index_of(positions.start)..index_of(positions.end)]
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
