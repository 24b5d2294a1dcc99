//! Prints a score. Scripts parse this text, so its first lines and its columns are Score-P's.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use scorep_filter::printable;

use super::filtering::type_is_filterable;
use super::{Breakdown, Figures, RegionScore, Score, percent};
use crate::region_type::paradigm;
use crate::text::{byte_size, with_commas};

/// Score-P needs this much per location, and at least this much for events.
const MEMORY_UNIT: u64 = 2 << 20;
const HEADINGS: [&str; 7] =
    ["type", "max_buf[B]", "visits", "hits", "time[s]", "time[%]", "time/visit[us]"];
const TYPE_WIDTH: usize = 8;
const HITS_COLUMN: usize = 3;

const DROPPED: char = '+';
const UNAFFECTED: char = '-';
const MAY_BE_AFFECTED: char = '*';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SortKey {
    #[default]
    MaxBuffer,
    TotalTime,
    Visits,
    TimePerVisit,
    Name,
}

impl FromStr for SortKey {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word.to_ascii_lowercase().as_str() {
            "maxbuffer" => Ok(Self::MaxBuffer),
            "totaltime" => Ok(Self::TotalTime),
            "visits" => Ok(Self::Visits),
            "timepervisit" => Ok(Self::TimePerVisit),
            "name" => Ok(Self::Name),
            _ => Err("the keys are maxbuffer, totaltime, visits, timepervisit and name"),
        }
    }
}

impl SortKey {
    fn compare(self, first: &Row, second: &Row) -> Ordering {
        let (a, b) = (first.figures, second.figures);
        let by_key = match self {
            Self::MaxBuffer => b.max_buffer.cmp(&a.max_buffer),
            Self::TotalTime => b.seconds.total_cmp(&a.seconds),
            Self::Visits => b.visits.cmp(&a.visits),
            Self::TimePerVisit => a.microseconds_per_visit().total_cmp(&b.microseconds_per_visit()),
            Self::Name => first.name.cmp(&second.name),
        };
        by_key.then_with(|| first.name.cmp(&second.name))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub shows_regions: bool,
    pub shows_mangled_names: bool,
    pub sort_key: SortKey,
}

pub struct Table<'a> {
    pub score: &'a Score<'a>,
    pub layout: Layout,
}

struct Row {
    flag: char,
    type_name: &'static str,
    figures: Figures,
    name: String,
    is_lower_bound: bool,
}

impl Row {
    fn of_type(flag: char, type_name: &'static str, suffix: &str, figures: Figures) -> Self {
        let name = format!("{type_name}{suffix}");
        Self { flag, type_name, figures, name, is_lower_bound: false }
    }
}

impl Display for Table<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.write_sizes(out)?;
        let regions = self.region_rows();
        let types = self.type_blocks();
        let region_block = self.layout.shows_regions.then_some(&regions);
        let blocks: Vec<_> = types.iter().chain(region_block).collect();

        let mut widths = HEADINGS.map(str::len);
        widths[0] = TYPE_WIDTH;
        for row in blocks.iter().copied().flatten() {
            for (width, cell) in widths.iter_mut().zip(self.cells(row)) {
                *width = cell.len().max(*width);
            }
        }
        for (index, block) in blocks.into_iter().enumerate() {
            writeln!(out)?;
            if index == 0 {
                self.write_line(out, "flt", HEADINGS.map(String::from), widths, "region")?;
            }
            for row in block {
                let flag = if self.score.filtered.is_some() { row.flag } else { ' ' };
                self.write_line(out, &format!(" {flag} "), self.cells(row), widths, &row.name)?;
            }
        }
        self.write_throttled(out, &regions)
    }
}

impl Table<'_> {
    fn write_sizes(&self, out: &mut Formatter) -> fmt::Result {
        let Score { unfiltered, filtered, most_locations, trace_bytes, .. } = self.score;
        let all = filtered.as_ref().map_or(unfiltered, |filtered| &filtered.kept).all;
        let aggregate = byte_size(*trace_bytes);
        let buffer = byte_size(all.max_buffer);
        let memory_bytes =
            all.max_buffer.max(MEMORY_UNIT).saturating_add(MEMORY_UNIT * *most_locations as u64);
        let memory = byte_size(memory_bytes);
        writeln!(out)?;
        writeln!(out, "Estimated aggregate size of event trace:                   {aggregate}")?;
        writeln!(out, "Estimated requirements for largest trace buffer (max_buf): {buffer}")?;
        writeln!(out, "Estimated memory requirements (SCOREP_TOTAL_MEMORY):       {memory}")?;
        if memory_bytes > u32::MAX.into() {
            writeln!(
                out,
                "(warning: The memory requirements cannot be satisfied within 4G, so the buffers\n \
                 will go to disk during the run. Filter USR regions out to get a smaller trace;\n \
                 scorep-score -g proposes a filter.)"
            )
        } else {
            writeln!(
                out,
                "(hint: When tracing set SCOREP_TOTAL_MEMORY={memory} to avoid intermediate \
                 flushes\n or reduce requirements using USR regions filters.)"
            )
        }
    }

    fn type_blocks(&self) -> Vec<Vec<Row>> {
        let mut blocks = vec![self.type_rows(&self.score.unfiltered, UNAFFECTED, "", None)];
        blocks.extend(self.score.filtered.as_ref().map(|filtered| {
            let dropped = Row::of_type(DROPPED, "FLT", "", filtered.dropped);
            self.type_rows(&filtered.kept, MAY_BE_AFFECTED, "-FLT", Some(dropped))
        }));
        blocks
    }

    /// `flag` goes to the types that a filter can change.
    fn type_rows(&self, sums: &Breakdown, flag: char, suffix: &str, more: Option<Row>) -> Vec<Row> {
        let types = sums.by_type.iter().map(|&(region_type, figures)| {
            let flag = if type_is_filterable(region_type) { flag } else { UNAFFECTED };
            Row::of_type(flag, region_type.name(), suffix, figures)
        });
        let mut rows = self.sorted(types.chain(more));
        rows.insert(0, Row::of_type(flag, "ALL", suffix, sums.all));
        rows
    }

    fn region_rows(&self) -> Vec<Row> {
        let row = |scored: &RegionScore| Row {
            flag: if scored.is_dropped { DROPPED } else { UNAFFECTED },
            type_name: scored.region_type.name(),
            figures: scored.figures,
            name: match self.layout.shows_mangled_names {
                true => printable(&scorep_filter::escape(scored.mangled_name())),
                // Score-P knows sampled functions by no other name, and site checks match that.
                false if paradigm(scored.region) == "sampling" => printable(scored.mangled_name()),
                false => printable(&scored.region.name),
            },
            is_lower_bound: scored.region.is_throttled(),
        };
        self.sorted(self.score.regions.iter().map(row))
    }

    fn sorted(&self, rows: impl Iterator<Item = Row>) -> Vec<Row> {
        let mut rows: Vec<_> = rows.filter(|row| row.figures.bytes > 0).collect();
        rows.sort_by(|a, b| self.layout.sort_key.compare(a, b));
        rows
    }

    fn cells(&self, Row { type_name, figures, .. }: &Row) -> [String; 7] {
        [
            (*type_name).into(),
            with_commas(figures.max_buffer),
            with_commas(figures.visits),
            with_commas(figures.hits),
            decimal(figures.seconds, 2),
            decimal(percent(figures.seconds, self.score.unfiltered.all.seconds), 1),
            decimal(figures.microseconds_per_visit(), 2),
        ]
    }

    fn write_line(
        &self,
        out: &mut Formatter,
        start: &str,
        cells: [String; 7],
        widths: [usize; 7],
        name: &str,
    ) -> fmt::Result {
        out.write_str(start)?;
        for (column, (cell, width)) in cells.iter().zip(widths).enumerate() {
            if column != HITS_COLUMN || self.score.has_hits {
                write!(out, " {cell:>width$}")?;
            }
        }
        writeln!(out, "  {name}")
    }

    /// A mark within a row would shift or spoil a field that scripts read.
    fn write_throttled(&self, out: &mut Formatter, regions: &[Row]) -> fmt::Result {
        let throttled: Vec<_> = regions.iter().filter(|row| row.is_lower_bound).collect();
        let subject = match throttled.len() {
            0 => return Ok(()),
            1 => "1 function was throttled. Its".into(),
            count => format!("{count} functions were throttled. Their"),
        };
        let listing = if self.layout.shows_regions { "" } else { " -r lists names." };
        writeln!(
            out,
            "\n(note: {subject} visits, time and max_buf are lower bounds;\n the rest of the time \
             counts as the callers'. SCOREP_THROTTLE=off records every call.{listing})"
        )?;
        for row in throttled.iter().filter(|_| self.layout.shows_regions) {
            let visits = with_commas(row.figures.visits);
            writeln!(out, "throttled, at least {visits} visits: {}", row.name)?;
        }
        Ok(())
    }
}

/// Rounding can leave a difference of times just below zero, which must not print as `-0.00`.
fn decimal(number: f64, digits: usize) -> String {
    let text = format!("{number:.digits$}");
    match text.strip_prefix('-') {
        Some(zero) if zero.parse() == Ok(0.0) => zero.into(),
        _ => text,
    }
}
