//! The time stamps of events.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::arch;

/// What [`now`] reads when the cycle counter is unfit or unwanted, in nanoseconds.
pub const SYSTEM_CLOCK: libc::clockid_t = libc::CLOCK_MONOTONIC;

static USES_CYCLE_COUNTER: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn uses_cycle_counter() -> bool {
    USES_CYCLE_COUNTER.load(Relaxed)
}

#[inline(always)]
pub fn now() -> u64 {
    if uses_cycle_counter() { arch::cycle_counter() } else { system_nanoseconds() }
}

fn system_nanoseconds() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local. The clock always exists, so `errno` stays.
    unsafe { libc::clock_gettime(SYSTEM_CLOCK, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// One moment on both clocks. The tick rate follows from two, so start-up never waits for it.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub ticks: u64,
    nanoseconds: u64,
}

impl Origin {
    /// Chooses the clock for the whole run and reads it.
    pub fn start(wants_cycle_counter: bool) -> Self {
        USES_CYCLE_COUNTER.store(wants_cycle_counter && arch::cycle_counter_is_steady(), Relaxed);
        Self::read()
    }

    /// Takes the tightest of a few readings, as any one may be interrupted.
    fn read() -> Self {
        let reading = || {
            let (before, nanoseconds, after) = (now(), system_nanoseconds(), now());
            let gap = after.saturating_sub(before);
            (gap, Self { ticks: before + gap / 2, nanoseconds })
        };
        let readings = [reading(), reading(), reading()];
        readings.into_iter().min_by_key(|&(gap, _)| gap).unwrap_or(readings[0]).1
    }

    pub fn ticks_per_second(self) -> f64 {
        if !uses_cycle_counter() {
            return 1e9;
        }
        let later = Self::read();
        let ticks = later.ticks.saturating_sub(self.ticks).max(1);
        let nanoseconds = later.nanoseconds.saturating_sub(self.nanoseconds).max(1);
        ticks as f64 * 1e9 / nanoseconds as f64
    }
}
