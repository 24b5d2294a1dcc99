//! Messages and collectives.

use otf2::Event::*;
use otf2::{CollectiveOp, CommRef, Event, Paradigm};
use scorep_waits::{Metric, Traffic};

use crate::made_up::{Trace, WORLD};

fn received(sender: u32, request: u64) -> Event<'static> {
    MpiIrecv { sender, comm: WORLD, tag: 0, bytes: 8, request }
}

fn started(receiver: u32, request: u64) -> Event<'static> {
    MpiIsend { receiver, comm: WORLD, tag: 0, bytes: 8, request }
}

#[test]
fn a_wait_for_several_requests_counts_once_and_a_test_never() {
    let mut trace = Trace::new(3);
    for request in 1..=3 {
        trace.call("MPI_Irecv", request, request, &[MpiIrecvRequest { request }]);
    }
    trace.call("MPI_Waitall", 10, 60, &[received(1, 1), received(2, 2)]);
    trace.call("MPI_Test", 70, 90, &[received(1, 3)]);
    trace.on(1).send(0, 30, 31).send(0, 80, 81).on(2).send(0, 50, 51);
    let outcome = trace.analyse();
    outcome.assert(Metric::LateSender, &[("MPI_Waitall", 0, 40)]);
    outcome.assert(Metric::LateSenders, &[("MPI_Waitall", 0, 1)]);
    let traffic = |sender, messages| Traffic { sender, receiver: 0, messages, bytes: 8 * messages };
    assert_eq!(outcome.analysis.traffic, [traffic(1, 2), traffic(2, 1)]);
}

/// Scalasca gives the first message to the first wait, and finds 10 in place of 90.
#[test]
fn receives_match_in_the_order_of_their_posting() {
    let mut trace = Trace::new(2);
    trace.call("MPI_Irecv", 1, 2, &[MpiIrecvRequest { request: 1 }]);
    trace.call("MPI_Irecv", 3, 4, &[MpiIrecvRequest { request: 2 }]);
    trace.call("MPI_Wait", 10, 101, &[received(1, 2)]).call(
        "MPI_Wait",
        102,
        103,
        &[received(1, 1)],
    );
    trace.on(1).send(0, 20, 21).send(0, 100, 101);
    let outcome = trace.analyse();
    for metric in [Metric::LateSender, Metric::WrongOrder, Metric::WrongOrderSame] {
        outcome.assert(metric, &[("MPI_Wait", 0, 90)]);
    }
}

#[test]
fn only_a_send_that_is_still_blocked_has_a_late_receiver() {
    let mut trace = Trace::new(2);
    trace.send(1, 0, 5).call("MPI_Isend", 10, 11, &[started(1, 7)]);
    trace.call("MPI_Wait", 12, 45, &[MpiIsendComplete { request: 7 }]);
    trace.on(1).receive(0, 20, 21).receive(0, 40, 45);
    trace.analyse().assert(Metric::LateReceiver, &[("MPI_Wait", 0, 28)]);
}

#[test]
fn threads_share_requests_and_communicators() {
    let mut trace = Trace::new(2);
    let helper = trace.thread(0);
    trace.call("MPI_Irecv", 1, 2, &[MpiIrecvRequest { request: 1 }]).barrier(100, 121);
    trace.on(helper).call("MPI_Wait", 10, 31, &[received(1, 1)]).barrier(40, 46);
    trace.on(1).send(0, 30, 31).barrier(45, 46).barrier(120, 121);
    let outcome = trace.analyse();
    outcome.assert(Metric::LateSender, &[("THREADS/MPI_Wait", helper, 20)]);
    outcome
        .assert(Metric::BarrierWait, &[("THREADS/MPI_BARRIER", helper, 5), ("MPI_BARRIER", 0, 20)]);
    assert_eq!(outcome.analysis.findings, []);
}

#[test]
fn non_blocking_collectives_match_by_their_start() {
    let done = |request| NonBlockingCollectiveComplete {
        operation: CollectiveOp::ALLREDUCE,
        comm: WORLD,
        root: 0,
        sent: 8,
        received: 8,
        request,
    };
    let mut trace = Trace::new(2);
    for (rank, starts) in [(0, [1, 2]), (1, [30, 70])] {
        for (request, time) in (1..).zip(starts) {
            trace.on(rank).call(
                "MPI_Iallreduce",
                time,
                time,
                &[NonBlockingCollectiveRequest { request }],
            );
        }
    }
    trace.on(0).call("MPI_Wait", 10, 72, &[done(2)]).call("MPI_Wait", 73, 74, &[done(1)]);
    trace.on(1).call("MPI_Waitall", 71, 72, &[done(1), done(2)]);
    trace.analyse().assert(Metric::NonBlockingCollective, &[("MPI_Wait", 0, 60)]);
}

#[test]
fn ranks_count_within_their_communicator() {
    let mut trace = Trace::new(3);
    let reversed = trace.comm(Paradigm::MPI, &[2, 1]);
    let inter = trace.inter_comm(&[0], &[1, 2]);
    let sent = |comm: CommRef| MpiSend { receiver: 1, comm, tag: 3, bytes: 0 };
    trace.on(0).call("MPI_Send", 60, 61, &[sent(inter)]);
    trace.on(1).collective(CollectiveOp::BCAST, reversed, 0, 21);
    trace.on(2).collective(CollectiveOp::BCAST, reversed, 20, 21);
    trace.call("MPI_Recv", 30, 61, &[MpiRecv { sender: 0, comm: inter, tag: 3, bytes: 0 }]);
    for (rank, enter) in [(0, 110), (1, 100), (2, 130)] {
        trace.on(rank).collective(CollectiveOp::BARRIER, inter, enter, 131);
    }
    let outcome = trace.analyse();
    outcome.assert(Metric::LateBroadcast, &[("MPI_BCAST", 1, 20)]);
    outcome.assert(Metric::LateSender, &[("MPI_Recv", 2, 30)]);
    outcome.assert(Metric::EmptyLateSenders, &[("MPI_Recv", 2, 1)]);
    outcome.assert(Metric::BarrierWait, &[("MPI_BARRIER", 0, 20), ("MPI_BARRIER", 1, 10)]);
}

/// Scalasca finds no wait in either.
#[test]
fn an_all_to_all_of_varying_sizes_waits_if_it_held_everybody() {
    let mut trace = Trace::new(2);
    for (rank, enter, leave) in [(0, 0, 31), (1, 30, 31), (0, 40, 45), (1, 70, 71)] {
        trace.on(rank).collective(CollectiveOp::ALLTOALLV, WORLD, enter, leave);
    }
    let outcome = trace.analyse();
    outcome.assert(Metric::WaitAllToAll, &[("MPI_ALLTOALLV", 0, 30)]);
    assert_eq!(outcome.analysis.findings, []);
}

#[test]
fn calling_contexts_and_matching_probes_count_as_calls_and_receives() {
    let mut trace = Trace::new(2);
    let context = trace.context("MPI_Mprobe");
    trace.at(5, CallingContextEnter { context, unwind_distance: 2 });
    trace
        .at(21, MpiProbe { sender: 1, comm: WORLD, tag: 0, message: 4 })
        .at(21, CallingContextLeave { context });
    trace.call("MPI_Mrecv", 22, 23, &[MpiMrecv { message: 4, bytes: 8 }]).on(1).send(0, 20, 21);
    let outcome = trace.analyse();
    outcome.assert(Metric::LateSender, &[("MPI_Mprobe", 0, 15)]);
    outcome.assert(Metric::BytesReceived, &[("MPI_Mrecv", 0, 8)]);
}

/// Scalasca lists 50, the sum of both waits, as the worst instance.
#[test]
fn the_statistics_list_single_waits() {
    let mut trace = Trace::new(3);
    trace.barrier(10, 40).on(1).barrier(20, 40).on(2).barrier(40, 40);
    assert_eq!(
        trace.analyse().analysis.statistics().lines().skip(1).collect::<Vec<_>>(),
        [
            "mpi_barrier_wait                   2 0.0000250 0.0000250 0.0000200000 0.0000300000 0.0000500000 0.0000000000",
            "- cnode 1 enter: 0.0000100000 exit: 0.0000400000 duration: 0.0000300000 rank: 0",
            ""
        ]
    );
}
