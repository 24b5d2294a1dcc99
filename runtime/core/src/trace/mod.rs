//! The trace: the second consumer of each location's events, beside its call tree.
//!
//! Events are encoded as OTF2 at once, with this process's own ids and clock, and never rewritten.

mod contexts;
mod definitions;
mod event_file;
mod polls;
mod readings;
mod roster;
mod tracer;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use definitions::{define, redefine};
pub(crate) use event_file::{Destination, set_destination};
pub(crate) use readings::Readings;
pub(crate) use roster::Roster;
pub use scorep_merge::{ISO_C_IO, MPI_IO, POSIX_IO};
use scorep_model::{Trace, TracedLocation};
pub(crate) use tracer::{Bookmark, Role, Tracer};

use crate::{clock, location, session};

static IS_ON: AtomicBool = AtomicBool::new(false);
static LACKS_EVENTS: AtomicBool = AtomicBool::new(false);

/// Whether records are wanted. Without them an adapter need only tell the bytes.
#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub(crate) fn switch_on() {
    IS_ON.store(true, Relaxed);
}

/// Tells readers not to count on finding both ends of every message, team and lock.
pub fn note_lost_events() {
    LACKS_EVENTS.store(true, Relaxed);
}

/// Ends tracing, and removes what it wrote.
pub(crate) fn discard() {
    IS_ON.store(false, Relaxed);
    set_destination(None);
    for location in location::all() {
        location.lock().discard_trace();
    }
}

/// Ends tracing, and gives `take` the chance to collect the tracers, which it then writes out.
pub(crate) fn finish(take: impl FnOnce() -> Vec<Tracer>) -> Option<Trace> {
    let was_on = IS_ON.swap(false, Relaxed);
    let tracers = take();
    let end = tracers.iter().map(Tracer::last_time).fold(clock::now(), u64::max);
    let locations: Vec<TracedLocation> = tracers.into_iter().map(Tracer::write_out).collect();
    was_on.then(|| describe(locations, end))
}

pub(crate) fn describe(locations: Vec<TracedLocation>, end: u64) -> Trace {
    Trace {
        start: session::start_time(),
        end,
        clock_offsets: Vec::new(),
        locations,
        definitions: definitions::all(),
        lacks_events: LACKS_EVENTS.load(Relaxed),
        reuses_locations: location::any_is_reused(),
    }
}
