//! Goes through each location's calls in order, and decides which verdicts stand: a call that
//! completes several requests waits only once.

use std::collections::VecDeque;

use crate::matching::Verdicts;
use crate::pipeline::Job;
use crate::records::*;
use crate::result::Statistics;
use crate::spill::{Exchange, Sender, Stream};
use crate::tally::{Ledger, Tally};
use crate::{Metric, Wait};

/// So many late senders are remembered, as in Scalasca, to see whether an older message follows.
const REMEMBERED: usize = 100;

struct Settler<'a> {
    job: &'a Job<'a>,
    tally: Tally<'a>,
    ledger: Ledger<'a>,
    meetings: Option<Sender<'a, Meeting>>,
    statistics: Statistics,
    arrivals: Stream<'a, Arrival>,
    late_senders: VecDeque<Verdict>,
    /// No message in `late_senders` was sent after this.
    latest_sent: u64,
}

pub(crate) fn settle(
    job: &Job,
    shard: usize,
    verdicts: &Verdicts,
    amounts: &Exchange<Amount>,
    meetings: Option<&Exchange<Meeting>>,
) -> Statistics {
    let mut settler = Settler {
        job,
        tally: Tally::new(amounts.sender()),
        ledger: Ledger::new(job),
        meetings: meetings.map(Exchange::sender),
        statistics: Statistics::default(),
        arrivals: verdicts.arrivals.stream(shard),
        late_senders: VecDeque::new(),
        latest_sent: 0,
    };
    let call =
        |it: &Verdict| (it.call.place.location(), it.call.enter, it.call.leave, it.call.path);
    // The receive that a late receiver waits for need not be what held the call up, so it is last.
    let weight = |it: &Verdict| (it.metric != Metric::LateReceiver, it.ticks);
    let mut waits = verdicts.waits.stream(shard);
    while let Some(mut longest) = waits.next() {
        let (own, mut last) = (call(&longest), longest.call.place);
        while let Some(other) = waits.next_if(|it| call(it) == own) {
            last = other.call.place;
            if weight(&other) > weight(&longest) {
                longest = other;
            }
        }
        settler.receive_through(last);
        settler.uphold(&longest);
    }
    settler.receive_through(Place::NONE);
    settler.statistics
}

impl Settler<'_> {
    fn add(&mut self, metric: Metric, call: &Call, ticks: u64) {
        if ticks > 0 {
            self.tally.add_at(call, metric, ticks);
            self.statistics.add(metric, call, ticks);
        }
    }

    fn uphold(&mut self, verdict: &Verdict) {
        let Verdict { metric, ref call, ticks, until, extra, ref cause, .. } = *verdict;
        self.add(metric, call, ticks);
        self.add(extra.0, call, extra.1);
        if ticks == 0 {
            return;
        }
        self.job.visitor.wait(&Wait {
            metric,
            location: call.place.location() as usize,
            path: call.path,
            start: self.job.catalogue.moment(until.saturating_sub(ticks)),
            end: self.job.catalogue.moment(until),
            awaited: cause.place.location() as usize,
        });
        match (metric, verdict.is_empty) {
            (Metric::LateSender, true) => self.tally.add_at(call, Metric::EmptyLateSenders, 1),
            (Metric::LateSender, false) => self.tally.add_at(call, Metric::LateSenders, 1),
            (Metric::LateReceiver, true) => self.tally.add_at(call, Metric::EmptyLateReceivers, 1),
            (Metric::LateReceiver, false) => self.tally.add_at(call, Metric::LateReceivers, 1),
            _ => {}
        }
        if metric == Metric::LateSender {
            self.remember(verdict);
        }
        self.link(verdict);
    }

    fn link(&mut self, &Verdict { metric, ref call, ticks, until, ref cause, link, .. }: &Verdict) {
        if link == Link::Holder {
            self.ledger.charge(&mut self.tally, metric, call, cause, ticks);
        }
        let Some(meetings) = &mut self.meetings else { return };
        let side = |own: &Call, other: &Call| {
            Meeting::at(own, Scope::Location, other.place.location(), own.before(other.leave))
        };
        let waiter =
            Meeting { claim: ticks, metric, until, cause: cause.place, ..side(call, cause) };
        match link {
            Link::Meeting => {
                // As in Scalasca, a sender that had to wait is level only when its call returns.
                let before =
                    if metric == Metric::LateReceiver { call.ticks() } else { waiter.before };
                meetings.send(&Meeting { wait: ticks, diverts: true, before, ..waiter });
                meetings.send(&side(cause, call));
            }
            Link::Aside => meetings.send(&Meeting { scope: Scope::Nobody, ..waiter }),
            Link::Settled | Link::Holder => {}
        }
    }

    fn remember(&mut self, verdict: &Verdict) {
        self.forget_others(verdict.call.place);
        if self.late_senders.len() == REMEMBERED {
            self.late_senders.pop_front();
        }
        self.late_senders.push_back(*verdict);
        self.latest_sent = self.latest_sent.max(verdict.sent);
    }

    fn forget_others(&mut self, place: Place) {
        if self.late_senders.front().is_some_and(|it| it.call.place.location() != place.location())
        {
            self.late_senders.clear();
            self.latest_sent = 0;
        }
    }

    /// A late sender is in the wrong order if a message that was sent earlier is received later.
    fn receive_through(&mut self, last: Place) {
        while let Some(arrival) = self.arrivals.next_if(|it| it.place <= last) {
            self.forget_others(arrival.place);
            if arrival.sent >= self.latest_sent {
                continue;
            }
            for index in (0..self.late_senders.len()).rev() {
                if self.late_senders[index].sent > arrival.sent
                    && let Some(late) = self.late_senders.remove(index)
                {
                    self.wrong_order(&late, arrival.sender);
                }
            }
            self.latest_sent = arrival.sent;
        }
    }

    fn wrong_order(&mut self, late: &Verdict, other_sender: u32) {
        let is_same = self.job.catalogue.process(late.cause.place.location()) == other_sender;
        let source = if is_same { Metric::WrongOrderSame } else { Metric::WrongOrderDifferent };
        self.add(Metric::WrongOrder, &late.call, late.ticks);
        self.add(source, &late.call, late.ticks);
        let counted = if late.is_empty { Metric::EmptyWrongOrders } else { Metric::WrongOrders };
        self.tally.add_at(&late.call, counted, 1);
    }
}
