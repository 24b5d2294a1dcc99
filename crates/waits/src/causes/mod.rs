//! Delay costs and the critical path.
//!
//! When one location waits for another, both have run since they were last level. The call paths in
//! which the late one spent more time are its *excess*. The wait is shared between that excess and
//! the late one's own waits in that time, whose shares pass on to their causes as long-term costs.
//!
//! | Stage | Runs on | Turns |
//! | --- | --- | --- |
//! | `intervals::claim` | the waiter | meetings into claims, which hold its side of the comparison |
//! | `intervals::answer` | the cause | claims into its excess, and edges |
//! | `backward` | the leader | edges, latest first, into long-term shares and the path's legs |
//! | `charge` | the cause | excess, shares and legs into values |

mod backward;
mod charge;
mod history;
pub(crate) mod impact;
mod intervals;

use std::cmp::Reverse;

use crate::pipeline::Job;
use crate::records::*;
use crate::spill::{Exchange, Route, wire};
use crate::{Error, Metric};

/// The short-term and the long-term metric of each kind of cost.
const COSTS: [(Metric, Metric); 8] = [
    (Metric::DelayLateSender, Metric::DelayLateSenderLong),
    (Metric::DelayLateReceiver, Metric::DelayLateReceiverLong),
    (Metric::DelayBarrier, Metric::DelayBarrierLong),
    (Metric::DelayAllToAll, Metric::DelayAllToAllLong),
    (Metric::DelayBroadcast, Metric::DelayBroadcastLong),
    (Metric::DelayTeamBarrier, Metric::DelayTeamBarrierLong),
    (Metric::DelayIdle, Metric::DelayIdleLong),
    (Metric::DelayOther, Metric::DelayOtherLong),
];
const TEAM_BARRIER_COSTS: usize = 5;
const OTHER_COSTS: usize = COSTS.len() - 1;

/// The index in [`COSTS`].
fn cost_kind(wait: Metric) -> usize {
    match wait {
        Metric::LateSender => 0,
        Metric::LateReceiver => 1,
        Metric::BarrierWait => 2,
        Metric::WaitAllToAll => 3,
        Metric::LateBroadcast => 4,
        Metric::ExplicitBarrierWait | Metric::ImplicitBarrierWait => TEAM_BARRIER_COSTS,
        Metric::IdleThreads => 6,
        _ => OTHER_COSTS,
    }
}

wire! {
    /// A wait, or a hand-over between threads, from the waiter to its cause.
    #[derive(Copy)]
    struct Edge {
        until: u64,
        waiter: Place,
        path: PathId,
        metric: Metric,
        wait: u64,
        diverts: bool,
        cause: Place,
        /// The cause's point at which the two were last level.
        since: Place,
        /// The cause's own waits since then, and those plus its excess.
        waited: u64,
        total: u64,
        /// How much waiting each tick of `total` has caused directly.
        factor: f64,
    }

    struct Claim {
        edge: Edge,
        ticks: u64,
        /// The team in whose barrier it waited, or `u32::MAX`.
        team: u32,
        times: Times,
        barriers: Times,
    }

    struct Excess {
        cause: Place,
        waiter: Place,
        metric: Metric,
        waiting_path: PathId,
        factor: f64,
        times: Times,
        /// How much longer than the waiter it waited in each OpenMP barrier, and how long in all.
        barriers: Times,
        in_barriers: u64,
    }

    /// How much later waiting of each kind each tick of an excess has caused.
    struct Share {
        cause: Place,
        waiter: Place,
        factors: Vec<(u8, f64)>,
    }

    /// The critical path between two points of a location. It starts after the wait at `from`.
    struct Leg {
        from: Place,
        to: Place,
        waiting_path: PathId,
        wait: u64,
    }
}

sorted! {
    Edge: |it| -> (Reverse<u64>, Place, Place) { (Reverse(it.until), it.waiter, it.cause) } to Route::Leader;
    Claim: |it| -> (Place, Place) { (it.edge.cause, it.edge.waiter) } to it.edge.cause.route();
    Excess: |it| -> (Place, Place) { (it.cause, it.waiter) } to it.cause.route();
    Share: |it| -> (Place, Place) { (it.cause, it.waiter) } to it.cause.route();
    Leg: |it| -> Place { it.from } to it.from.route();
}

/// What the earlier stages have left, and where values go.
pub(crate) struct Past<'a> {
    pub stretches: &'a Exchange<Stretch>,
    pub meetings: &'a Exchange<Meeting>,
    pub amounts: &'a Exchange<Amount>,
}

/// `end` is the time and the point at which the critical path ends. Returns that path's profile.
pub(crate) fn find(job: &Job, past: &Past, end: (u64, Place)) -> Result<Times, Error> {
    past.stretches.seal()?;
    past.meetings.seal()?;
    let cluster = job.cluster;
    let (claims, edges, excesses) =
        (Exchange::new(cluster), Exchange::new(cluster), Exchange::new(cluster));
    job.stage("Measuring waiters", |shard| {
        intervals::claim(job, shard, past, claims.sender(), edges.sender())
    })?;
    claims.seal()?;
    job.stage("Measuring causes", |shard| {
        intervals::answer(job, shard, past, claims.stream(shard), excesses.sender(), edges.sender())
    })?;
    drop(claims);
    edges.seal()?;
    let (shares, legs) = (Exchange::new(cluster), Exchange::new(cluster));
    if cluster.is_leader() {
        backward::replay(
            job,
            edges.at_leader(),
            end,
            past.amounts.sender(),
            shares.sender(),
            legs.sender(),
        );
    }
    drop(edges);
    excesses.seal()?;
    shares.seal()?;
    legs.seal()?;
    let profiles = job.stage("Charging", |shard| {
        charge::delays(job, past, excesses.stream(shard), shares.stream(shard));
        charge::critical_path(shard, past, legs.stream(shard))
    })?;
    cluster.combine(sum_times(profiles), sum_times)
}

/// Sorted by call path.
fn sum_times(all: Vec<Times>) -> Times {
    let mut sums = std::collections::BTreeMap::<PathId, u64>::new();
    for (path, ticks) in all.into_iter().flatten() {
        *sums.entry(path).or_default() += ticks;
    }
    sums.into_iter().collect()
}

fn ticks_in(times: &Times) -> u64 {
    times.iter().map(|it| it.1).sum()
}

/// Rounds to whole ticks, whose sums do not depend on their order.
#[inline]
fn scaled(ticks: u64, factor: f64) -> u64 {
    (ticks as f64 * factor + 0.5) as u64
}
