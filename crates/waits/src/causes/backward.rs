//! Goes through all waits from the latest to the earliest. So each wait knows which later ones it
//! has caused before it passes their cost on, and the critical path can be followed from its end.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::{COSTS, Edge, Leg, OTHER_COSTS, Share, TEAM_BARRIER_COSTS, cost_kind, scaled};
use crate::pipeline::Job;
use crate::records::*;
use crate::spill::{Sender, Stream};
use crate::tally::Tally;
use crate::{Metric, Segment};

/// Factors are summed in units of its inverse, so that what is taken off again leaves no rest.
const PRECISION: f64 = (1u64 << 32) as f64;
const PROGRESS_STRIDE: u64 = 1 << 16;

type Factors = [u64; COSTS.len()];

/// What each tick of a location's waits after `since` has cost through one later wait.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Burden {
    since: Place,
    factors: Factors,
    /// The direct factor, if that wait was for a message.
    by_message: u64,
}

/// The burdens that lie on one location at the present point of the replay.
#[derive(Default)]
struct Load {
    burdens: BinaryHeap<Burden>,
    sums: Factors,
    /// How often each `by_message` occurs.
    by_message: BTreeMap<u64, u32>,
}

impl Load {
    fn add(&mut self, burden: Burden) {
        self.sums.iter_mut().zip(burden.factors).for_each(|(sum, it)| *sum = sum.wrapping_add(it));
        if burden.by_message > 0 {
            *self.by_message.entry(burden.by_message).or_default() += 1;
        }
        self.burdens.push(burden);
    }

    fn go_back_to(&mut self, place: Place) {
        while self.burdens.peek().is_some_and(|it| it.since >= place)
            && let Some(burden) = self.burdens.pop()
        {
            self.sums
                .iter_mut()
                .zip(burden.factors)
                .for_each(|(sum, it)| *sum = sum.wrapping_sub(it));
            match self.by_message.get_mut(&burden.by_message) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(self.by_message.remove(&burden.by_message)),
            }
        }
    }
}

struct Replay<'a> {
    job: &'a Job<'a>,
    loads: Vec<Load>,
    tally: Tally<'a>,
    shares: Sender<'a, Share>,
    legs: Sender<'a, Leg>,
    /// How far back the critical path is known, until its start is found.
    front: Option<(u64, Place)>,
}

pub(super) fn replay(
    job: &Job,
    mut edges: Stream<Edge>,
    end: (u64, Place),
    amounts: Sender<Amount>,
    shares: Sender<Share>,
    legs: Sender<Leg>,
) {
    let loads = job.catalogue.locations.iter().map(|_| Load::default()).collect();
    let front = job.options.critical_path.then_some(end);
    let mut replay = Replay { job, loads, tally: Tally::new(amounts), shares, legs, front };
    let (mut simultaneous, mut count) = (Vec::new(), 0u64);
    while edges.next_group(&mut simultaneous, |a, b| a.until == b.until) {
        if count.is_multiple_of(PROGRESS_STRIDE) {
            let (done, total) = (
                end.0.saturating_sub(simultaneous[0].until),
                end.0.saturating_sub(job.catalogue.start),
            );
            job.visitor.progress("Following chains", done.min(total), total);
        }
        count += 1;
        put_effects_first(&mut simultaneous);
        for edge in &simultaneous {
            replay.pass_costs_on(edge);
            replay.follow(edge);
        }
    }
    if let Some((_, place)) = replay.front {
        let waiter = Place::start_of(place.location());
        replay.follow(&Edge { waiter, diverts: true, cause: Place::NONE, ..Edge::default() });
    }
}

/// With a coarse clock, a whole chain of waits may end at one time. `edges` are sorted by waiter.
fn put_effects_first(edges: &mut Vec<Edge>) {
    if edges.len() < 2 {
        return;
    }
    let previous = |edge: &Edge| {
        let index = edges.partition_point(|it| it.waiter < edge.cause).checked_sub(1)?;
        (edges[index].waiter.location() == edge.cause.location()).then_some(index)
    };
    let (mut depths, mut chain) = (vec![0u32; edges.len()], Vec::new());
    for first in 0..edges.len() {
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| depths[index] == 0) {
            depths[index] = 1;
            chain.push(index);
            next = previous(&edges[index]);
        }
        let base = next.map_or(0, |index| depths[index]);
        chain.drain(..).rev().zip(base + 1..).for_each(|(index, depth)| depths[index] = depth);
    }
    if depths.iter().any(|&depth| depth > 1) {
        let mut ranked: Vec<_> = depths.into_iter().zip(edges.drain(..)).collect();
        ranked.sort_by_key(|&(depth, _)| Reverse(depth));
        edges.extend(ranked.into_iter().map(|(_, edge)| edge));
    }
}

impl Replay<'_> {
    fn pass_costs_on(&mut self, edge: &Edge) {
        let (kind, location) = (cost_kind(edge.metric), edge.waiter.location());
        let load = &mut self.loads[location as usize];
        load.go_back_to(edge.waiter);
        let by_message = match edge.metric {
            Metric::LateSender => Some((Metric::PropagatingLateSender, Metric::IndirectLateSender)),
            Metric::LateReceiver => {
                Some((Metric::PropagatingLateReceiver, Metric::IndirectLateReceiver))
            }
            _ => None,
        };
        if let Some((propagating, indirect)) = by_message {
            let largest = load.by_message.last_key_value().map_or(0, |(&factor, _)| factor);
            self.tally.add(
                location,
                propagating,
                edge.path,
                scaled(edge.wait, largest as f64 / PRECISION),
            );
            self.tally.add(location, indirect, edge.path, scaled(edge.waited, edge.factor));
        }
        if edge.total == 0 {
            return;
        }
        let mut factors = [0.0; COSTS.len()];
        for (index, &sum) in
            load.sums.iter().enumerate().filter(|&(_, &sum)| sum > 0 && edge.wait > 0)
        {
            let factor = sum as f64 / PRECISION * edge.wait as f64 / edge.total as f64;
            match kind {
                // Scalasca drops these costs. Apart, they leave its metrics as it has them.
                OTHER_COSTS => factors[OTHER_COSTS] += factor,
                TEAM_BARRIER_COSTS if index >= kind => factors[OTHER_COSTS] += factor,
                _ if by_message.is_some() => factors[index] += factor,
                // Scalasca lets no member of a collective pass on more than the excess itself.
                _ => factors[index] += factor.min(1.0),
            }
        }
        let passed: Vec<_> = (0..).zip(factors).filter(|&(_, factor)| factor > 0.0).collect();
        if !passed.is_empty() && (edge.total > edge.waited || self.job.catalogue.has_teams()) {
            self.shares.send(&Share { cause: edge.cause, waiter: edge.waiter, factors: passed });
        }
        if edge.waited > 0 {
            factors[kind] += edge.factor;
            let fixed = |factor: f64| (factor * PRECISION) as u64;
            let by_message = by_message.map_or(0, |_| fixed(edge.factor));
            let load = &mut self.loads[edge.cause.location() as usize];
            load.go_back_to(edge.cause);
            load.add(Burden { since: edge.since, factors: factors.map(fixed), by_message });
        }
    }

    fn follow(&mut self, edge: &Edge) {
        let Some((end, to)) = self.front else { return };
        if !edge.diverts || edge.waiter.location() != to.location() || edge.waiter >= to {
            return;
        }
        self.legs.send(&Leg { from: edge.waiter, to, waiting_path: edge.path, wait: edge.wait });
        let catalogue = self.job.catalogue;
        let (start, end) = (catalogue.moment(edge.until.min(end)), catalogue.moment(end));
        self.job.visitor.segment(&Segment { location: to.location() as usize, start, end });
        self.front = (edge.cause != Place::NONE).then_some((edge.until, edge.cause));
    }
}
