//! Delay costs, the critical path, and what the library tells of them.

use std::sync::Mutex;

use otf2::CollectiveOp;
use scorep_waits::{Message, Metric, Options, Segment, Visitor, Wait, analyse};

use crate::made_up::{Trace, WORLD};

/// Each rank passes the message on in no time, so all waits end at the same tick.
fn chain(order: [usize; 4]) -> Trace {
    let mut trace = Trace::new(4);
    trace.on(order[0]).work("slow", 0, 100).send(order[1], 100, 100);
    for step in 1..4 {
        trace.on(order[step]).receive(order[step - 1], 0, 100);
        match order.get(step + 1) {
            Some(&next) => trace.send(next, 100, 100),
            None => trace.work("last", 100, 130),
        };
    }
    trace
}

#[test]
fn a_delay_is_charged_with_the_whole_chain_of_waits() {
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]] {
        let outcome = chain(order).analyse();
        outcome.assert(Metric::DelayLateSender, &[("slow", order[0], 100)]);
        outcome.assert(Metric::DelayLateSenderLong, &[("slow", order[0], 200)]);
        outcome.assert(
            Metric::IndirectLateSender,
            &[("MPI_Recv", order[2], 100), ("MPI_Recv", order[3], 100)],
        );
        outcome.assert(
            Metric::PropagatingLateSender,
            &[("MPI_Recv", order[1], 100), ("MPI_Recv", order[2], 100)],
        );
        outcome.assert(Metric::CriticalPath, &[("slow", order[0], 100), ("last", order[3], 30)]);
    }
}

#[test]
fn causes_name_the_waiting_ranks_and_only_the_excess() {
    let mut trace = Trace::new(5);
    for rank in 0..5 {
        let end = if rank == 2 { 90 } else { 50 };
        trace.on(rank).work("even", 0, 30).work("uneven", 30, end).barrier(end, 91);
    }
    let analysis = trace.analyse().analysis;
    let [cause] = &analysis.causes[..] else { panic!("{:?}", analysis.causes) };
    assert_eq!(analysis.path_name(cause.waiting_node), "/program/MPI_BARRIER");
    assert_eq!(analysis.path_name(cause.delaying_node), "/program/uneven");
    assert_eq!(cause.waiting_processes, [0..=1, 3..=4]);
    assert_eq!(
        (cause.metric, cause.delaying_location, cause.seconds),
        (Metric::BarrierWait, 2, 160e-6)
    );
}

/// Scalasca charges neither wait to anything.
#[test]
fn costs_pass_through_a_reduction() {
    let mut trace = Trace::new(3);
    let pair = trace.comm(otf2::Paradigm::MPI, &[0, 1]);
    trace.on(0).collective(CollectiveOp::REDUCE, pair, 0, 50).send(2, 50, 50);
    trace.on(1).work("slow", 0, 50).collective(CollectiveOp::REDUCE, pair, 50, 50);
    trace.on(2).receive(0, 0, 50).collective(CollectiveOp::CREATE_HANDLE, WORLD, 50, 50);
    let outcome = trace.analyse();
    outcome.assert(Metric::DelayOther, &[("slow", 1, 50)]);
    outcome.assert(Metric::DelayOtherLong, &[("slow", 1, 50)]);
    assert_eq!(outcome.analysis.findings, []);
}

#[derive(Default)]
struct Notes(Mutex<(Vec<Wait>, Vec<Message>, Vec<Segment>)>);

impl Visitor for Notes {
    fn wait(&self, wait: &Wait) {
        self.0.lock().unwrap().0.push(*wait);
    }

    fn message(&self, message: &Message) {
        self.0.lock().unwrap().1.push(*message);
    }

    fn segment(&self, segment: &Segment) {
        self.0.lock().unwrap().2.push(*segment);
    }
}

#[test]
fn a_visitor_sees_each_wait_message_and_segment_once() {
    let mut trace = Trace::new(2);
    trace.work("slow", 0, 40).send(1, 40, 41).on(1).receive(0, 10, 42).work("last", 42, 70);
    let (notes, options) = (Notes::default(), Options { time_correct: true, ..Options::default() });
    let analysis = analyse(&trace.write().anchor, &options, &notes).unwrap();
    let (waits, messages, segments) = notes.0.into_inner().unwrap();
    let ([wait], [message]) = (&waits[..], &messages[..]) else { panic!("{waits:?} {messages:?}") };
    assert_eq!((wait.location, wait.awaited, wait.start, wait.end), (1, 0, 10e-6, 40e-6));
    assert_eq!(analysis.path_name(analysis.node(wait.path)), "/program/MPI_Recv");
    assert_eq!(
        (message.sender, message.sent, message.receiver, message.received),
        (0, 40e-6, 1, 42e-6)
    );
    let segment = |location, start, end| Segment { location, start, end };
    assert_eq!(segments, [segment(1, 40e-6, 70e-6), segment(0, 0.0, 40e-6)]);
}
