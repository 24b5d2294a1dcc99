//! One-sided communication.

use otf2::Event::*;
use otf2::{CollectiveOp, Event, GroupRef, LockType, NO_ROOT, Paradigm, RmaSyncLevel};
use scorep_waits::Metric;

use crate::made_up::{Trace, WINDOW};

fn put(remote: u32) -> Event<'static> {
    RmaPut { window: WINDOW, remote, bytes: 8, matching: 1 }
}

impl Trace {
    fn on_window(
        &mut self,
        name: &str,
        operation: CollectiveOp,
        enter: u64,
        leave: u64,
    ) -> &mut Self {
        let level = RmaSyncLevel::PROCESS;
        let end = RmaCollectiveEnd {
            operation,
            level,
            window: WINDOW,
            root: NO_ROOT,
            sent: 0,
            received: 0,
        };
        self.call(name, enter, leave, &[RmaCollectiveBegin {}, end])
    }

    /// On rank 0's window.
    fn lock(&mut self, kind: LockType, lock: (u64, u64), unlock: (u64, u64)) -> &mut Self {
        self.call(
            "MPI_Win_lock",
            lock.0,
            lock.1,
            &[RmaRequestLock { window: WINDOW, remote: 0, lock: 0, kind }],
        );
        self.call(
            "MPI_Win_unlock",
            unlock.0,
            unlock.1,
            &[RmaReleaseLock { window: WINDOW, remote: 0, lock: 0 }],
        )
    }
}

#[test]
fn creating_fencing_and_freeing_wait_for_the_last_rank() {
    let mut trace = Trace::new(2).with_window();
    trace.on_window("MPI_Win_create", CollectiveOp::CREATE_HANDLE, 0, 8);
    trace.on_window("MPI_Win_fence", CollectiveOp::BARRIER, 10, 51);
    trace.on_window("MPI_Win_free", CollectiveOp::DESTROY_HANDLE, 63, 64);
    trace.on(1).on_window("MPI_Win_create", CollectiveOp::CREATE_HANDLE, 7, 8);
    trace.call("MPI_Put", 20, 25, &[put(0)]).on_window(
        "MPI_Win_fence",
        CollectiveOp::BARRIER,
        50,
        51,
    );
    trace.on_window("MPI_Win_free", CollectiveOp::DESTROY_HANDLE, 60, 64);
    let outcome = trace.analyse();
    outcome.assert(Metric::WaitAtCreate, &[("MPI_Win_create", 0, 7)]);
    outcome.assert(Metric::WaitAtFence, &[("MPI_Win_fence", 0, 40)]);
    outcome.assert(Metric::EarlyFence, &[("MPI_Win_fence", 0, 15)]);
    outcome.assert(Metric::WaitAtFree, &[("MPI_Win_free", 1, 3)]);
    outcome.assert(Metric::BytesPut, &[("MPI_Put", 1, 8)]);
}

#[test]
fn origins_wait_for_the_post_and_the_target_for_the_last_of_them() {
    let mut trace = Trace::new(3).with_window();
    let [targets, origins] = [&[0][..], &[1, 2]].map(|ranks| {
        let group = GroupRef(trace.comm(Paradigm::MPI, ranks).0);
        [RmaGroupSync { level: RmaSyncLevel::NONE, window: WINDOW, group }]
    });
    trace.call("MPI_Win_post", 20, 21, &origins).call("MPI_Win_wait", 30, 91, &origins);
    trace.on(1).call("MPI_Win_start", 0, 22, &targets).call("MPI_Put", 40, 50, &[put(0)]);
    trace.call("MPI_Win_complete", 90, 91, &targets);
    trace.on(2).call("MPI_Win_start", 0, 1, &targets).call("MPI_Put", 5, 22, &[put(0)]);
    trace.call("MPI_Win_complete", 35, 36, &targets);
    let outcome = trace.analyse();
    outcome.assert(Metric::SyncLatePost, &[("MPI_Win_start", 1, 20)]);
    outcome.assert(Metric::AccessLatePost, &[("MPI_Put", 2, 15)]);
    outcome.assert(Metric::EarlyWait, &[("MPI_Win_wait", 0, 60)]);
    outcome.assert(Metric::LateComplete, &[("MPI_Win_wait", 0, 40)]);
}

#[test]
fn locks_wait_for_conflicting_holders_and_for_the_target() {
    let mut trace = Trace::new(3).with_window();
    trace.work("MPI_Comm_rank", 0, 200).work("compute", 200, 280).work("MPI_Comm_rank", 280, 281);
    trace.on(1).lock(LockType::EXCLUSIVE, (0, 1), (50, 51)).lock(
        LockType::SHARED,
        (100, 101),
        (150, 151),
    );
    trace.on(2).lock(LockType::SHARED, (10, 52), (53, 54)).lock(
        LockType::SHARED,
        (110, 152),
        (153, 154),
    );
    trace.lock(LockType::EXCLUSIVE, (210, 211), (220, 282));
    let outcome = trace.analyse();
    outcome.assert(Metric::SyncLockContention, &[("MPI_Win_lock", 2, 41)]);
    outcome.assert(Metric::SyncProgress, &[("MPI_Win_unlock", 2, 60)]);
}
