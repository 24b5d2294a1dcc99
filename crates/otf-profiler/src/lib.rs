//! Sums up an OTF2 trace in the JSON form of `otf-profiler`. Each location's events are streamed
//! once, on all cores, so memory follows the number of call paths and not the trace's length.

#![forbid(unsafe_code)]

mod files;
mod options;
mod replay;
mod report;
mod totals;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use otf2::{Archive, Definitions, Error};

pub use options::Options;
pub use report::Report;
use totals::Totals;

/// Reads the trace whose anchor file is `anchor`.
pub fn profile(anchor: &Path, with_counters: bool) -> Result<Report, Error> {
    let archive = Archive::open(anchor)?;
    let definitions = archive.definitions()?;
    let totals = sum_up(&archive, &definitions, with_counters)?;
    Ok(Report::new(anchor, archive.anchor().trace_id, &definitions, &totals))
}

fn sum_up(
    archive: &Archive,
    definitions: &Definitions,
    with_counters: bool,
) -> Result<Totals, Error> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut totals = Totals::default();
        while let Some(location) = definitions.locations.get(next.fetch_add(1, Ordering::Relaxed)) {
            // Some writers make no file for a location without events.
            if location.events > 0 || archive.paths().events(location.id).exists() {
                replay::add(archive.events(location.id)?, definitions, with_counters, &mut totals)?;
            }
        }
        Ok(totals)
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..cores.min(definitions.locations.len())).map(|_| scope.spawn(work)).collect();
        let mut all = Totals::default();
        for worker in workers {
            all.merge(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        Ok(all)
    })
}
