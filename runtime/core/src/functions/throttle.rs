//! Switches off functions whose visits are too many and too short to be worth their probes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::function::{Function, State};
use super::table;
use crate::location::{self, Location};
use crate::{counters, session};

/// A function is judged after every so many visits on one thread.
const WINDOW_VISITS: u32 = 10_000;
/// At this average, probes cost about 1% of the function's time.
const MIN_SECONDS_PER_VISIT: f64 = 2e-6;
/// A visit has two readings of the counters, which get the same 1%.
const MIN_READINGS_PER_VISIT: u64 = 200;

/// A function's visits on one thread since it was last judged.
#[derive(Default)]
pub struct Heat {
    visits: u32,
    ticks: u64,
}

impl Heat {
    /// Tells whether it is time to [`judge`](Self::judge).
    #[inline(always)]
    pub fn add_visit(&mut self, ticks: u64) -> bool {
        self.visits += 1;
        self.ticks = self.ticks.wrapping_add(ticks);
        self.visits == WINDOW_VISITS
    }

    /// Lists the function if it should be passed to [`throttle`].
    #[cold]
    #[inline(never)]
    pub fn judge(&mut self, function: &'static Function, too_hot: &mut Vec<&'static Function>) {
        let ticks = std::mem::take(self).ticks;
        if function.is(State::Throttleable) && ticks < min_window_ticks() {
            too_hot.push(function);
        }
    }
}

/// The caller holds no lock.
pub fn throttle(functions: &[&'static Function]) {
    if functions.iter().any(|function| function.is(State::Throttleable)) {
        // A quiet thread's log may hold a long visit of one, or show it calling MPI.
        location::all().into_iter().for_each(|location| location.lock().catch_up_from_outside());
        functions.iter().copied().for_each(table::throttle);
    }
}

fn min_window_ticks() -> u64 {
    static TICKS: AtomicU64 = AtomicU64::new(0);
    if TICKS.load(Relaxed) == 0 {
        let seconds = f64::from(WINDOW_VISITS) * MIN_SECONDS_PER_VISIT;
        TICKS.store((seconds * session::ticks_per_second()) as u64, Relaxed);
    }
    let readings = u64::from(WINDOW_VISITS) * MIN_READINGS_PER_VISIT;
    TICKS.load(Relaxed).saturating_add(readings.saturating_mul(counters::ticks_per_reading()))
}

/// Switches off those of the return probes at `sites` that no open frame can need.
/// The caller holds no lock; `own` is its location.
pub fn settle_returns(sites: &[usize], own: &Location) {
    for &site in sites {
        // No thread opens a frame of a closing function: a thread that takes its location's lock
        // after the look below sees the state, and ignores entries still in its log.
        if let Some(function) =
            table::owner_of_return(site).filter(|owner| owner.is(State::Closing))
        {
            let is_open = |location: &Location| location.lock().has_frame_of(function);
            if !is_open(own) && !location::all().into_iter().any(is_open) {
                function.advance(State::Closing, State::Off);
            }
        }
        table::switch_return_off_if_unneeded(site);
    }
}
