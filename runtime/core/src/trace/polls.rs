//! Holds failed polls back, so that a spin becomes one interval per polling function.

use scorep_model::RegionId;

#[derive(Clone, Default)]
pub struct Polls {
    /// The poll whose outcome is not known yet, and when it began.
    open: Option<(u64, RegionId)>,
    /// In the order of their first calls.
    failed: Vec<Run>,
    start: u64,
    end: u64,
}

#[derive(Clone)]
struct Run {
    region: RegionId,
    count: u64,
    ticks: u64,
}

/// What the trace shows of `count` failed polls.
#[derive(Debug, PartialEq, Eq)]
pub struct Interval {
    pub region: RegionId,
    pub count: u64,
    pub start: u64,
    pub end: u64,
}

impl Polls {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn begin(&mut self, time: u64, region: RegionId) {
        self.open = Some((time, region));
    }

    pub fn fail(&mut self, time: u64) {
        let Some((start, region)) = self.open.take() else { return };
        if self.failed.is_empty() {
            self.start = start;
        }
        self.end = time;
        // One more, so that every run has a share even under a coarse clock.
        let ticks = time.saturating_sub(start) + 1;
        match self.failed.iter_mut().find(|run| run.region == region) {
            Some(run) => (run.count, run.ticks) = (run.count + 1, run.ticks + ticks),
            None => self.failed.push(Run { region, count: 1, ticks }),
        }
    }

    /// Functions that took turns share the span by the time spent in each.
    pub fn take_failed(&mut self) -> impl Iterator<Item = Interval> {
        let total: u128 = self.failed.iter().map(|run| u128::from(run.ticks)).sum();
        let (first, span, mut passed) = (self.start, u128::from(self.end - self.start), 0);
        let at = move |passed: u128| first + (span * passed / total) as u64;
        self.failed.drain(..).map(move |Run { region, count, ticks }| {
            let start = at(passed);
            passed += u128::from(ticks);
            Interval { region, count, start, end: at(passed) }
        })
    }

    pub fn take_open(&mut self) -> Option<(u64, RegionId)> {
        self.open.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alternating_polls_share_their_span() {
        let (test, probe, mut polls) = (RegionId(1), RegionId(2), Polls::default());
        for (region, start, end) in [(test, 100, 109), (probe, 120, 179), (test, 491, 500)] {
            polls.begin(start, region);
            polls.fail(end);
        }
        let expected = [
            Interval { region: test, count: 2, start: 100, end: 200 },
            Interval { region: probe, count: 1, start: 200, end: 500 },
        ];
        assert!(polls.take_failed().eq(expected));
    }
}
