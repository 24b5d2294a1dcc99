//! The report as text: one screen of summary, or one of the tables.

mod layout;
mod summary;
mod tables;

use std::fmt;

use layout::paragraph;
pub use summary::Summary;
pub use tables::{Flat, Mpi, Tree};

use crate::text::{self, plain, short_name};
use crate::{Category, Function, Report};

/// Lines are broken to fit.
const WIDTH: usize = 100;
const MOST_PLACES: usize = 8;

/// How a partial run ended, and where its threads stood. It comes before the summary or the tables.
pub struct Unfinished<'a>(pub &'a Report);

impl fmt::Display for Unfinished<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(why) = &self.0.trust.partial else { return Ok(()) };
        paragraph(out, "", &format!("The run did not finish: {}.", plain(why)))?;
        let places = &self.0.trust.standstill;
        for place in places.iter().take(MOST_PLACES) {
            paragraph(out, "  - ", &format!("{place:#}"))?;
        }
        if let more @ 1.. = places.len().saturating_sub(MOST_PLACES) {
            let more = text::count(more as f64, "more place");
            writeln!(out, "  and {more}; --json and --html have all")?;
        }
        writeln!(out, "The figures below cover only what was recorded until then.\n")
    }
}

fn is_on_gpu(function: &Function) -> bool {
    matches!(function.category, Category::Kernel | Category::GpuIdle)
}

/// A lower bound for a throttled function, which ran even if a trace's analysis counted no visit.
fn visits(function: &Function) -> String {
    match function.visits {
        visits if function.throttled => format!(">={}", text::with_commas(visits.max(1))),
        visits => text::with_commas(visits),
    }
}

/// Such as `assemble  mesh.c:210`.
fn label(function: &Function, is_short: bool) -> String {
    let name = if is_short { short_name(&function.name) } else { plain(&function.name) };
    let place = text::place(function.file.as_deref(), function.line);
    let place = if is_on_gpu(function) { "(GPU)" } else { &place };
    if place.is_empty() || name.contains(" @") { name } else { format!("{name}  {place}") }
}
