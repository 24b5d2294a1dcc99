//! Turns the factors and the legs that the backward replay found into values by call path.

use rustc_hash::FxHashMap;

use super::{COSTS, Excess, Leg, Past, Share, cost_kind, scaled, ticks_in};
use crate::Metric;
use crate::pipeline::Job;
use crate::records::*;
use crate::spill::Stream;
use crate::tally::{Culprit, Ledger, Tally};

pub(super) fn delays(job: &Job, past: &Past, excesses: Stream<Excess>, mut shares: Stream<Share>) {
    let (mut tally, mut ledger) = (Tally::new(past.amounts.sender()), Ledger::new(job));
    for Excess { cause, waiter, metric, waiting_path, factor, times, barriers, in_barriers } in
        excesses
    {
        let share =
            shares.next_if(|it| (it.cause, it.waiter) <= (cause, waiter)).unwrap_or_default();
        let location = cause.location();
        for &(path, ticks) in &times {
            tally.add(location, COSTS[cost_kind(metric)].0, path, scaled(ticks, factor));
            for &(kind, factor) in &share.factors {
                tally.add(location, COSTS[usize::from(kind)].1, path, scaled(ticks, factor));
            }
        }
        // The metrics pass a master's time in barriers on to its team. Another rank sees only that
        // the master is late, so in the ledger that time goes to whatever it did for longer.
        let own = ticks_in(&times);
        let stretch = (own + in_barriers) as f64 / (own + ticks_in(&barriers)) as f64;
        for (path, ticks) in times.into_iter().chain(barriers) {
            let cost = |factor: f64| scaled(ticks, factor * stretch);
            let long_term = share.factors.iter().map(|it| cost(it.1)).fold(0, u64::saturating_add);
            let culprit = Culprit { metric, waiting_path, path, location };
            ledger.add(culprit, waiter.location(), cost(factor), long_term);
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
