//! Compares what a waiter and its cause have done since they were last level.

use rustc_hash::FxHashMap;

use super::history::{History, Interval};
use super::{Claim, Edge, Excess, Past, ticks_in};
use crate::Metric;
use crate::pipeline::Job;
use crate::records::*;
use crate::spill::{Sender, Stream};
use crate::tally::{Culprit, Ledger, Tally};

const NO_TEAM: u32 = u32::MAX;

/// Calls `visit` at each point of a shard, before that point's meetings take effect.
fn replay(
    job: &Job,
    shard: usize,
    past: &Past,
    mut visit: impl FnMut(&Stretch, &[Meeting], &History),
) {
    let (mut stretches, mut meetings) = (past.stretches.stream(shard), past.meetings.stream(shard));
    let mut here = Vec::new();
    for location in job.cluster.locations(shard) {
        let mut history = History::new(job.catalogue, location);
        while let Some(stretch) = stretches.next_if(|it| it.place.location() == location) {
            here.clear();
            here.extend(std::iter::from_fn(|| meetings.next_if(|it| it.place <= stretch.place)));
            if job.options.delay_costs {
                history.spend(&stretch.times);
            }
            visit(&stretch, &here, &history);
            here.iter().for_each(|meeting| history.meet(meeting));
        }
    }
}

impl History<'_> {
    fn since(&self, team: u32, partner: Place, interval: &mut Interval) {
        match team {
            NO_TEAM => self.since_location(partner.location(), interval),
            _ => self.since_team(Some(team), interval),
        }
    }
}

pub(super) fn claim(
    job: &Job,
    shard: usize,
    past: &Past,
    mut claims: Sender<Claim>,
    mut edges: Sender<Edge>,
) {
    let (mut tally, mut ledger) = (Tally::new(past.amounts.sender()), Ledger::new(job));
    let (mut busy, mut interval) = (Busy::default(), Interval::default());
    replay(job, shard, past, |stretch, meetings, history| {
        if job.options.critical_path {
            busy.add(stretch, meetings, &mut tally);
        }
        for meeting in meetings {
            let Meeting { until, place: waiter, path, metric, wait, diverts, cause, .. } = *meeting;
            let edge =
                Edge { until, waiter, path, metric, wait, diverts, cause, ..Edge::default() };
            if job.options.delay_costs && cause != Place::NONE && wait + meeting.claim > 0 {
                let team = if meeting.scope >= Scope::Team { meeting.partner } else { NO_TEAM };
                history.since(team, cause, &mut interval);
                interval.times.sort_unstable();
                interval.barriers.sort_unstable();
                let claim = Claim {
                    edge,
                    ticks: meeting.claim,
                    team,
                    times: std::mem::take(&mut interval.times),
                    barriers: std::mem::take(&mut interval.barriers),
                };
                claims.send(&claim);
                (interval.times, interval.barriers) = (claim.times, claim.barriers);
            } else if diverts {
                edges.send(&edge);
            }
            if job.options.delay_costs && meeting.idle_threads > 0 {
                history.since_team(None, &mut interval);
                let (location, metric) = (waiter.location(), Metric::IdleThreads);
                for &(path, ticks) in &interval.times {
                    let cost = ticks.saturating_mul(meeting.idle_threads.into());
                    tally.add(location, Metric::DelayIdle, path, cost);
                    ledger.add(
                        Culprit { metric, waiting_path: path, path, location },
                        location,
                        cost,
                        0,
                    );
                }
                if interval.waited > 0 {
                    let (since, waited, factor) =
                        (interval.since, interval.waited, meeting.idle_threads.into());
                    edges.send(&Edge {
                        metric,
                        cause: waiter,
                        since,
                        waited,
                        total: waited,
                        factor,
                        ..edge
                    });
                }
            }
        }
    });
    busy.flush(&mut tally);
}

/// One location's time and waits, by call path.
#[derive(Default)]
struct Busy {
    location: u32,
    sums: FxHashMap<PathId, (u64, u64)>,
}

impl Busy {
    fn add(&mut self, stretch: &Stretch, meetings: &[Meeting], tally: &mut Tally) {
        if stretch.place.location() != self.location {
            self.flush(tally);
            self.location = stretch.place.location();
        }
        stretch
            .times
            .iter()
            .for_each(|&(path, ticks)| self.sums.entry(path).or_default().0 += ticks);
        meetings.iter().for_each(|it| self.sums.entry(it.path).or_default().1 += it.wait);
    }

    fn flush(&mut self, tally: &mut Tally) {
        for (path, (ticks, waited)) in self.sums.drain() {
            tally.add(self.location, Metric::Busy, path, ticks.saturating_sub(waited));
        }
    }
}

pub(super) fn answer(
    job: &Job,
    shard: usize,
    past: &Past,
    mut claims: Stream<Claim>,
    mut excesses: Sender<Excess>,
    mut edges: Sender<Edge>,
) {
    if claims.peek().is_none() {
        return;
    }
    let mut interval = Interval::default();
    replay(job, shard, past, |stretch, _, history| {
        while let Some(Claim { edge, ticks, team, times, barriers }) =
            claims.next_if(|it| it.edge.cause <= stretch.place)
        {
            history.since(team, edge.waiter, &mut interval);
            let in_barriers = ticks_in(&interval.barriers);
            keep_excess(&mut interval.times, &times);
            keep_excess(&mut interval.barriers, &barriers);
            let Interval { since, waited, .. } = interval;
            let total = waited + ticks_in(&interval.times);
            let factor = if total > 0 { (ticks as f64 / total as f64).min(1.0) } else { 0.0 };
            edges.send(&Edge { since, waited, total, factor, ..edge });
            let Edge { cause, waiter, metric, path: waiting_path, .. } = edge;
            let excess = Excess {
                cause,
                waiter,
                metric,
                waiting_path,
                factor,
                times: std::mem::take(&mut interval.times),
                barriers: std::mem::take(&mut interval.barriers),
                in_barriers,
            };
            excesses.send(&excess);
            (interval.times, interval.barriers) = (excess.times, excess.barriers);
        }
    });
}

/// `theirs` are sorted.
fn keep_excess(own: &mut Times, theirs: &Times) {
    own.retain_mut(|(path, ticks)| {
        let found = theirs.binary_search_by_key(path, |it| it.0);
        *ticks = ticks.saturating_sub(found.map_or(0, |at| theirs[at].1));
        *ticks > 0
    });
}
