//! The report as text: one screen of summary, or one of the tables.

mod layout;
mod summary;
mod tables;

pub use summary::Summary;
pub use tables::{Flat, Mpi, Tree};

use crate::text::{self, plain, short_name};
use crate::{Category, Function, Report};

/// Lines are broken to fit.
const WIDTH: usize = 100;

/// What every table ends with, so that none passes a partial run for a whole one.
fn partial_line(report: &Report) -> String {
    let line = |why: &String| format!("\nThe run is partial: {}.\n", plain(why));
    report.trust.partial.as_ref().map(line).unwrap_or_default()
}

fn is_on_gpu(function: &Function) -> bool {
    matches!(function.category, Category::Kernel | Category::GpuIdle)
}

/// A lower bound for a throttled function.
fn visits(function: &Function) -> String {
    format!("{}{}", if function.throttled { ">=" } else { "" }, text::with_commas(function.visits))
}

/// Such as `assemble  mesh.c:210`.
fn label(function: &Function, is_short: bool) -> String {
    let name = if is_short { short_name(&function.name) } else { plain(&function.name) };
    let place = text::place(function.file.as_deref(), function.line);
    let place = if is_on_gpu(function) { "(GPU)" } else { &place };
    if place.is_empty() || name.contains(" @") { name } else { format!("{name}  {place}") }
}
