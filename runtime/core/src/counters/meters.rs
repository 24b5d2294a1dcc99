//! Reading a thread's counters without the program noticing.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use scorep_counters::{Instruments, MAX_COUNTERS};
use scorep_model::CounterSet;

use crate::containment::{CancellationOff, SignalsBlocked};
use crate::log::Muted;
use crate::{clock, contain};

/// The cost of a reading is the least of so many, since any one may be interrupted.
const TIMED_READINGS: u32 = 64;

#[derive(Clone)]
pub struct Reading {
    /// When it began.
    pub taken: u64,
    /// A bit for each set that has values.
    pub valid: u64,
    pub values: [u64; MAX_COUNTERS],
}

impl Reading {
    pub fn new(taken: u64, valid: u64) -> Self {
        Self { taken, valid, values: [0; MAX_COUNTERS] }
    }

    pub fn has_set(&self, position: usize) -> bool {
        self.valid >> position & 1 != 0
    }
}

/// Only the thread that made them may read them.
pub struct Meters {
    instruments: Instruments,
    /// A plug-in may call `exit`, which reads once more.
    is_in_foreign_code: Cell<bool>,
    timed: Cell<u32>,
    least_ticks: Cell<u64>,
}

impl Meters {
    pub fn new(instruments: Instruments) -> Self {
        let (timed, least_ticks) = (0.into(), u64::MAX.into());
        Self { instruments, is_in_foreign_code: false.into(), timed, least_ticks }
    }

    pub fn sets(&self) -> impl Iterator<Item = &CounterSet> {
        self.instruments.sets()
    }

    pub fn count(&self) -> usize {
        self.instruments.count()
    }

    /// Whether a reading runs PAPI or a plug-in, which may take locks and allocate.
    pub fn is_foreign(&self) -> bool {
        self.instruments.is_foreign()
    }

    #[inline]
    pub fn read(&self) -> Option<Reading> {
        let mut reading = Reading::new(clock::now(), 0);
        if self.is_foreign() {
            // A handler's events would be muted, and a jump out of it would mute the thread.
            let (_signals, _cancellation) = (SignalsBlocked::new(), CancellationOff::new());
            let _muted = Muted::new();
            if self.is_in_foreign_code.replace(true) {
                return None;
            }
            reading.valid = contain(|| self.instruments.read(&mut reading.values)).unwrap_or(0);
            self.is_in_foreign_code.set(false);
        } else {
            // SAFETY: libc gives this thread's own `errno`.
            unsafe {
                let errno = libc::__errno_location();
                let saved = *errno;
                reading.valid = self.instruments.read(&mut reading.values);
                *errno = saved;
            }
        }
        if self.timed.get() < TIMED_READINGS {
            self.note_cost(clock::now().saturating_sub(reading.taken));
        }
        Some(reading)
    }

    fn note_cost(&self, ticks: u64) {
        self.least_ticks.set(self.least_ticks.get().min(ticks));
        if self.timed.replace(self.timed.get() + 1) + 1 == TIMED_READINGS {
            super::TICKS_PER_READING.fetch_max(self.least_ticks.get(), Relaxed);
        }
    }
}
