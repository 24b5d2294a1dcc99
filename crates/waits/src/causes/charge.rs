//! Turns the factors and the legs that the backward replay found into values by call path.

use rustc_hash::FxHashMap;

use super::{COSTS, Excess, Leg, Past, Share, cost_kind, scaled};
use crate::Metric;
use crate::pipeline::Job;
use crate::records::*;
use crate::spill::Stream;
use crate::tally::{Culprit, Ledger, Tally};

pub(super) fn delays(job: &Job, past: &Past, excesses: Stream<Excess>, mut shares: Stream<Share>) {
    let (mut tally, mut ledger) = (Tally::new(past.amounts.sender()), Ledger::new(job));
    for Excess { cause, waiter, metric, waiting_path, factor, times } in excesses {
        let share =
            shares.next_if(|it| (it.cause, it.waiter) <= (cause, waiter)).unwrap_or_default();
        let location = cause.location();
        for (path, ticks) in times {
            let (short_term, mut long_term) = (scaled(ticks, factor), 0);
            tally.add(location, COSTS[cost_kind(metric)].0, path, short_term);
            for &(kind, factor) in &share.factors {
                let cost = scaled(ticks, factor);
                tally.add(location, COSTS[usize::from(kind)].1, path, cost);
                long_term = cost.saturating_add(long_term);
            }
            ledger.add(
                Culprit { metric, waiting_path, path, location },
                waiter.location(),
                short_term,
                long_term,
            );
        }
    }
}

/// Returns the shard's part of the path's profile.
pub(super) fn critical_path(shard: usize, past: &Past, legs: Stream<Leg>) -> Times {
    let mut tally = Tally::new(past.amounts.sender());
    let mut profile = FxHashMap::<PathId, u64>::default();
    let mut stretches = past.stretches.stream(shard);
    for mut leg in legs {
        while let Some(stretch) = stretches.next_if(|it| it.place <= leg.to) {
            for (path, mut ticks) in stretch.times.into_iter().filter(|_| stretch.place > leg.from)
            {
                if path == leg.waiting_path {
                    let waited = ticks.min(leg.wait);
                    (ticks, leg.wait) = (ticks - waited, leg.wait - waited);
                }
                tally.add(leg.to.location(), Metric::CriticalPath, path, ticks);
                *profile.entry(path).or_default() += ticks;
            }
        }
    }
    profile.into_iter().filter(|&(_, ticks)| ticks > 0).collect()
}
