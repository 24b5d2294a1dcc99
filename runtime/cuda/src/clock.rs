//! Moves CUPTI's nanoseconds to the host's ticks.

use crate::cupti::Cupti;

/// How far apart the kept readings are, in nanoseconds.
const SPACING: u64 = 1_000_000_000;

/// The clock that CUPTI dates its records by.
#[derive(Clone, Copy)]
pub enum Source {
    /// One that we gave it, which never jumps and keeps step with the host's ticks.
    Steady,
    /// Its own, the time of day.
    Default,
}

/// One moment on both clocks.
#[derive(Clone, Copy)]
pub struct Reading {
    pub nanoseconds: u64,
    pub ticks: u64,
}

extern "C" fn steady_nanoseconds() -> u64 {
    if !scorep_core::clock::uses_cycle_counter() {
        return scorep_core::clock::now();
    }
    scorep_core::clock::nanoseconds(libc::CLOCK_MONOTONIC_RAW)
}

impl Source {
    pub fn choose(cupti: &Cupti) -> Self {
        if cupti.set_clock(steady_nanoseconds) { Self::Steady } else { Self::Default }
    }

    pub fn read(self, cupti: &Cupti) -> Reading {
        let (ticks, nanoseconds) = scorep_core::clock::beside(|| match self {
            Self::Steady => steady_nanoseconds(),
            Self::Default => cupti.timestamp(),
        });
        Reading { nanoseconds, ticks }
    }
}

/// Straight lines between readings, so that a drift between the clocks does not add up.
#[derive(Default)]
pub struct Conversion(Vec<Reading>);

impl Conversion {
    pub fn add(&mut self, now: Reading) {
        match self.0[..] {
            [.., last] if now.nanoseconds <= last.nanoseconds || now.ticks <= last.ticks => return,
            [.., before, last] if last.nanoseconds - before.nanoseconds < SPACING => {
                self.0.pop();
            }
            _ => {}
        }
        self.0.push(now);
    }

    /// `None` for a time that cannot be of this run, such as the 0 that stands for an unknown one.
    pub fn ticks(&self, nanoseconds: u64) -> Option<u64> {
        let [first, .., last] = self.0[..] else { return None };
        let possible = first.nanoseconds.saturating_sub(SPACING).max(1)..last.nanoseconds + SPACING;
        if !possible.contains(&nanoseconds) {
            return None;
        }
        let next = self.0.partition_point(|reading| reading.nanoseconds <= nanoseconds);
        let next = next.clamp(1, self.0.len() - 1);
        let (from, to) = (self.0[next - 1], self.0[next]);
        let elapsed = i128::from(nanoseconds) - i128::from(from.nanoseconds);
        let ticks = elapsed * i128::from(to.ticks - from.ticks)
            / i128::from(to.nanoseconds - from.nanoseconds);
        u64::try_from(i128::from(from.ticks) + ticks).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conversion(readings: impl IntoIterator<Item = (u64, u64)>) -> Conversion {
        let mut conversion = Conversion::default();
        for (nanoseconds, ticks) in readings {
            conversion.add(Reading { nanoseconds, ticks });
        }
        conversion
    }

    #[test]
    fn follows_a_change_of_rate() {
        const S: u64 = SPACING;
        let conversion = conversion([(10 * S, S), (12 * S, 7 * S), (14 * S, 11 * S), (13 * S, 0)]);
        let ticks = [10 * S - 5, 11 * S, 13 * S, 14 * S + 5].map(|time| conversion.ticks(time));
        assert_eq!(ticks, [S - 15, 4 * S, 9 * S, 11 * S + 10].map(Some));
        assert_eq!([0, 8 * S, 16 * S].map(|time| conversion.ticks(time)), [None; 3]);
    }

    #[test]
    fn keeps_one_reading_a_second() {
        let conversion = conversion((0..=10_000).map(|at| (at * 1_000_000, at * 3_000_000)));
        assert_eq!(conversion.0.len(), 11);
        assert_eq!(conversion.ticks(9_999_999_999), Some(29_999_999_997));
    }
}
