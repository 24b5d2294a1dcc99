//! The time stamps of events.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use crate::{arch, snapshot};

/// What [`now`] reads when the cycle counter is unfit or unwanted, in nanoseconds.
pub static SYSTEM_CLOCK: AtomicI32 = AtomicI32::new(libc::CLOCK_MONOTONIC);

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
    nanoseconds(SYSTEM_CLOCK.load(Relaxed))
}

/// Reads a clock that every system has.
pub fn nanoseconds(clock: libc::clockid_t) -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local. The clock always exists, so `errno` stays.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// One moment on our clock and on `other`: the tightest of a few readings, as any one may be
/// interrupted.
pub fn beside(other: impl Fn() -> u64) -> (u64, u64) {
    let reading = || {
        let (before, time, after) = (now(), other(), now());
        let gap = after.saturating_sub(before);
        (gap, (before + gap / 2, time))
    };
    reading().min(reading()).min(reading()).1
}

/// Equal in processes that read the very same clock.
pub(crate) fn name() -> String {
    // Hosts in different places may share a name.
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let time_namespace = std::fs::read_link("/proc/self/ns/time").unwrap_or_default();
    let kind = (!uses_cycle_counter()).then(|| SYSTEM_CLOCK.load(Relaxed));
    format!("{} {boot} {} {kind:?}", snapshot::host_name(), time_namespace.display())
}

/// One moment on both clocks. The tick rate follows from two, so start-up never waits for it.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub ticks: u64,
    nanoseconds: u64,
}

impl Origin {
    /// Chooses the clock for the whole run, by the value of `SCOREP_TIMER`, and reads it.
    pub fn start(timer: &str) -> Self {
        if timer == "gettimeofday" {
            SYSTEM_CLOCK.store(libc::CLOCK_REALTIME, Relaxed);
        }
        USES_CYCLE_COUNTER.store(timer == "tsc" && arch::cycle_counter_is_steady(), Relaxed);
        Self::read()
    }

    fn read() -> Self {
        let (ticks, nanoseconds) = beside(system_nanoseconds);
        Self { ticks, nanoseconds }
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
