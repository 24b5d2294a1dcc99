//! Teams, tasks, locks, created threads and GPU streams.

use otf2::Event::*;
use otf2::{CommRef, LocationType, Paradigm};
use scorep_waits::Metric;

use crate::made_up::Trace;

const OPENMP: Paradigm = Paradigm::OPENMP;
const PARALLEL: &str = "!$omp parallel";
const BARRIER: &str = "!$omp implicit barrier";

impl Trace {
    fn begin(&mut self, team: CommRef, time: u64) -> &mut Self {
        self.at(time, ThreadTeamBegin { team }).enter(PARALLEL, time)
    }

    fn end(&mut self, team: CommRef, arrival: u64, time: u64) -> &mut Self {
        self.work(BARRIER, arrival, time).leave(PARALLEL, time).at(time, ThreadTeamEnd { team })
    }

    fn fork(&mut self, team: CommRef, time: u64) -> &mut Self {
        self.at(time, ThreadFork { model: OPENMP, threads: 2 }).begin(team, time)
    }

    fn join(&mut self, team: CommRef, arrival: u64, time: u64) -> &mut Self {
        self.end(team, arrival, time).at(time, ThreadJoin { model: OPENMP })
    }
}

#[test]
fn nested_teams_keep_their_call_paths_when_threads_swap_roles() {
    let mut trace = Trace::new(1);
    let (a, b) = (trace.thread(0), trace.thread(0));
    for (start, name, master, worker) in [(0, "first", a, b), (100, "second", b, a)] {
        let (outer, inner) =
            (trace.comm(OPENMP, &[0, master]), trace.comm(OPENMP, &[master, worker]));
        trace
            .on(0)
            .enter(name, start)
            .fork(outer, start)
            .join(outer, start + 10, start + 60)
            .leave(name, start + 60);
        trace.on(master).begin(outer, start).fork(inner, start).join(inner, start + 20, start + 50);
        trace.end(outer, start + 50, start + 60);
        trace.on(worker).begin(inner, start).work("slow", start, start + 50).end(
            inner,
            start + 50,
            start + 50,
        );
    }
    let outcome = trace.analyse();
    let path = |name, depth, last| format!("{name}/{}{last}", format!("{PARALLEL}/").repeat(depth));
    outcome.assert(
        Metric::ImplicitBarrierWait,
        &[
            (&path("first", 1, BARRIER), 0, 40),
            (&path("first", 2, BARRIER), a, 30),
            (&path("second", 1, BARRIER), 0, 40),
            (&path("second", 2, BARRIER), b, 30),
        ],
    );
    for (name, worker) in [("first", b), ("second", a)] {
        let on_path = outcome.values.of(Metric::CriticalPath).iter();
        let slow = on_path
            .filter(|it| outcome.analysis.path_name(it.node).ends_with(&path(name, 2, "slow")));
        assert_eq!(slow.map(|it| (it.location, it.value)).collect::<Vec<_>>(), [(worker, 50e-6)]);
    }
}

#[test]
fn a_worker_that_a_team_leaves_out_is_idle() {
    let mut trace = Trace::new(1);
    let (a, b) = (trace.thread(0), trace.thread(0));
    let (all, two) = (trace.comm(OPENMP, &[0, a, b]), trace.comm(OPENMP, &[0, a]));
    trace.fork(all, 0).join(all, 10, 10).work("serial", 10, 30).fork(two, 30).join(two, 40, 40);
    trace.on(a).begin(all, 0).end(all, 10, 10).begin(two, 30).end(two, 40, 40);
    trace.on(b).begin(all, 0).end(all, 10, 10);
    let outcome = trace.analyse();
    outcome.assert(Metric::IdleThreads, &[("serial", a, 20), ("serial", b, 20), (PARALLEL, b, 10)]);
    outcome.assert(Metric::DelayIdle, &[("serial", 0, 40)]);
}

#[test]
fn a_rank_that_is_late_for_its_worker_has_the_barrier_as_its_cause() {
    let mut trace = Trace::new(2);
    for (rank, end) in [(0, 10), (1, 60)] {
        let worker = trace.thread(rank);
        let team = trace.comm(OPENMP, &[rank, worker]);
        trace.on(rank).fork(team, 0).join(team, 10, end).barrier(end, 60);
        trace.on(worker).begin(team, 0).work("slow", 0, end).end(team, end, end);
    }
    let analysis = trace.analyse().analysis;
    let cause_of = |metric| {
        let it = analysis.causes.iter().find(|it| it.metric == metric).unwrap();
        (analysis.path_name(it.delaying_node), (it.seconds * 1e6).round())
    };
    assert_eq!(cause_of(Metric::BarrierWait), (format!("/program/{PARALLEL}/{BARRIER}"), 50.0));
    assert_eq!(cause_of(Metric::ImplicitBarrierWait), (format!("/program/{PARALLEL}/slow"), 50.0));
}

/// Scalasca finds no wait, as both threads enter the barrier at once.
#[test]
fn a_task_in_a_barrier_makes_the_others_wait() {
    let mut trace = Trace::new(1);
    let worker = trace.thread(0);
    let team = trace.comm(OPENMP, &[0, worker]);
    let switch = |generation| ThreadTaskSwitch { team, creator: 0, generation };
    trace.fork(team, 0).join(team, 10, 80);
    trace
        .on(worker)
        .begin(team, 0)
        .enter(BARRIER, 10)
        .at(15, switch(1))
        .work("long", 15, 80)
        .at(80, switch(0));
    trace.leave(BARRIER, 80).leave(PARALLEL, 80).at(80, ThreadTeamEnd { team });
    let outcome = trace.analyse();
    let barrier = format!("{PARALLEL}/{BARRIER}");
    outcome.assert(Metric::ImplicitBarrierWait, &[(&barrier, 0, 70), (&barrier, worker, 5)]);
    outcome.assert(Metric::DelayTeamBarrier, &[("TASKS/long", worker, 65), (&barrier, worker, 5)]);
}

#[test]
fn locks_and_joins_are_charged_to_the_other_thread() {
    let mut trace = Trace::new(1);
    let child = trace.thread(0);
    let (contingent, sequence, model, lock) =
        (trace.comm(Paradigm::PTHREAD, &[0, child]), 1, Paradigm::PTHREAD, 0);
    trace.call("pthread_create", 0, 0, &[ThreadCreate { contingent, sequence }]);
    trace.call("pthread_mutex_lock", 10, 41, &[ThreadAcquireLock { model, lock, order: 2 }]);
    trace.call("pthread_join", 41, 90, &[ThreadWait { contingent, sequence }]);
    trace.on(child).at(0, ThreadBegin { contingent, sequence }).enter("holder", 0);
    trace.call("pthread_mutex_lock", 0, 0, &[ThreadAcquireLock { model, lock, order: 1 }]);
    trace.call("pthread_mutex_unlock", 40, 40, &[ThreadReleaseLock { model, lock, order: 1 }]);
    trace.leave("holder", 90).at(90, ThreadEnd { contingent, sequence });
    let outcome = trace.analyse();
    outcome.assert(Metric::MutexContention, &[("pthread_mutex_lock", 0, 30)]);
    outcome.assert(Metric::JoinWait, &[("pthread_join", 0, 49)]);
    outcome.assert(Metric::DelayOther, &[("THREADS/holder", child, 79)]);
    outcome.assert(Metric::CriticalPath, &[("THREADS/holder", child, 90)]);
}

#[test]
fn the_host_waits_for_the_kernels_that_end_in_its_innermost_call() {
    let mut trace = Trace::new(1);
    let [stream, other] = [(); 2].map(|()| trace.location(0, LocationType::ACCELERATOR_STREAM));
    trace
        .enter("cudaStreamSynchronize", 19)
        .work("cuStreamSynchronize", 20, 75)
        .leave("cudaStreamSynchronize", 76);
    trace.work("cuStreamSynchronize", 80, 85);
    trace.on(stream).work("early", 0, 10).work("big", 10, 60).work("small", 60, 70);
    trace.on(other).work("unrelated", 0, 200);
    let outcome = trace.analyse();
    outcome.assert(Metric::DeviceWait, &[("cudaStreamSynchronize/cuStreamSynchronize", 0, 50)]);
    outcome
        .assert(Metric::DelayOther, &[("KERNELS/big", stream, 40), ("KERNELS/small", stream, 10)]);
}

/// Scalasca charges the worker with the barrier's wait, but drops the idleness that follows from it.
#[test]
fn idle_threads_costs_pass_through_a_team_barrier() {
    let mut trace = Trace::new(2);
    let [slow, idle] = [0, 1].map(|rank| trace.thread(rank));
    let (first, second) = (trace.comm(OPENMP, &[0, slow]), trace.comm(OPENMP, &[1, idle]));
    trace.fork(first, 0).join(first, 0, 50).send(1, 50, 50);
    trace.on(slow).begin(first, 0).work("slow", 0, 50).end(first, 50, 50);
    trace.on(1).receive(0, 0, 50).fork(second, 50).join(second, 50, 50);
    trace.on(idle).begin(second, 50).end(second, 50, 50);
    let (outcome, path) = (trace.analyse(), format!("{PARALLEL}/slow"));
    for metric in [Metric::DelayTeamBarrier, Metric::DelayLateSenderLong, Metric::DelayOtherLong] {
        outcome.assert(metric, &[(&path, slow, 50)]);
    }
}
