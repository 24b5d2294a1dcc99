//! Windows, the accesses to them, and their epochs.

use otf2::{CollectiveOp, GroupRef, LockType, NO_ROOT, RmaAtomicType, RmaSyncLevel, RmaWinRef};
use scorep_core::metrics::{BYTES_GET, BYTES_PUT};
use scorep_core::{Record, contain, trace};
use scorep_model::{Definition, Window};
use scorep_mpi_table::{Access, Epoch, Form};

use super::operation::{Operation, next_id};
use crate::call::Call;
use crate::communicators::{Communicator, world_ranks};
use crate::{Code, SUCCESS, keys, requests, windows};

/// In place of a rank.
const ALL_TARGETS: u32 = u32::MAX;
/// MPI has one lock per window and target.
const LOCK: u64 = 0;

fn collective_end(
    operation: CollectiveOp,
    level: RmaSyncLevel,
    window: RmaWinRef,
) -> Record<'static> {
    Record::RmaCollectiveEnd { operation, level, window, root: NO_ROOT, sent: 0, received: 0 }
}

pub fn create(call: &Call, communicator: usize, position: usize) -> Code {
    call.on_success(|| {
        let traced =
            call.is_traced().then(|| Communicator::traced(call.mpi, call.handle(communicator)));
        let define = |communicator| {
            let key = keys::next(("window", communicator));
            trace::define(Definition::Window(Window { key, communicator, name: String::new() }))
        };
        let Some(id) = traced.flatten().and_then(|it| contain(|| define(it.key))) else { return };
        // The address of the new memory lies between the two.
        let (window, owns_memory) = (RmaWinRef(id.0), position > communicator + 1);
        windows::add(call.handle_in(position, 0), window, owns_memory);
        let operation = match owns_memory {
            true => CollectiveOp::CREATE_HANDLE_AND_ALLOCATE,
            false => CollectiveOp::CREATE_HANDLE,
        };
        call.note(Record::RmaCollectiveBegin {});
        call.record(Record::RmaWinCreate { window });
        call.note(collective_end(operation, RmaSyncLevel::PROCESS, window));
    })
}

pub fn free(call: &Call) -> Code {
    let known = windows::forget(call.handle_in(0, 0));
    call.on_success(|| {
        let Some(windows::Window { id: window, owns_memory, .. }) = known else { return };
        let operation = match owns_memory {
            true => CollectiveOp::DESTROY_HANDLE_AND_DEALLOCATE,
            false => CollectiveOp::DESTROY_HANDLE,
        };
        call.note(Record::RmaCollectiveBegin {});
        call.record(Record::RmaWinDestroy { window });
        call.note(collective_end(operation, RmaSyncLevel::PROCESS, window));
    })
}

/// The positions of the target and of the window, which a request follows.
fn positions(access: Access) -> (usize, usize) {
    match access {
        Access::Put | Access::Get => (3, 7),
        Access::Accumulate => (3, 8),
        Access::GetAccumulate => (6, 11),
        Access::FetchAndOp => (3, 6),
        Access::CompareAndSwap => (4, 6),
    }
}

/// What goes to the target, and what comes back.
fn volume(call: &Call, access: Access) -> (u64, u64) {
    let one = |datatype| call.mpi.bytes(1, call.handle(datatype));
    // With `MPI_NO_OP` the origin's arguments may be anything.
    let changes = |operator| call.handle(operator) != call.mpi.handles.no_op;
    match access {
        Access::Put | Access::Accumulate => (call.bytes(1), 0),
        Access::Get => (0, call.bytes(1)),
        Access::GetAccumulate => (if changes(10) { call.bytes(1) } else { 0 }, call.bytes(4)),
        Access::FetchAndOp => (if changes(5) { one(2) } else { 0 }, one(2)),
        Access::CompareAndSwap => (2 * one(3), one(3)),
    }
}

pub fn access(call: &Call, access: Access, form: Form) -> Code {
    call.on_success(|| {
        let (target, window) = positions(access);
        let remote = u32::try_from(call.int(target)).ok().filter(|_| call.is_recorded());
        let traced = remote.and_then(|remote| record_access(call, access, form, remote, window));
        if form == Form::Immediate {
            requests::add(call, window + 1, traced.unwrap_or(Operation::Other), false);
        }
    })
}

fn record_access(
    call: &Call,
    access: Access,
    form: Form,
    remote: u32,
    position: usize,
) -> Option<Operation> {
    let (sent, received) = volume(call, access);
    for (metric, bytes) in [(&BYTES_PUT, sent), (&BYTES_GET, received)] {
        if bytes != 0 {
            call.count_bytes(metric.amount(bytes));
        }
    }
    let matching = call.is_traced().then(next_id)?;
    let window = windows::with(call.handle(position), |window| {
        if form == Form::Blocking {
            window.unfinished.entry(remote).or_default().push(matching);
        }
        window.id
    })?;
    let atomic = |kind| Record::RmaAtomic { window, remote, kind, sent, received, matching };
    call.note(match access {
        Access::Put => Record::RmaPut { window, remote, bytes: sent, matching },
        Access::Get => Record::RmaGet { window, remote, bytes: received, matching },
        Access::Accumulate => atomic(RmaAtomicType::ACCUMULATE),
        Access::GetAccumulate | Access::FetchAndOp => atomic(RmaAtomicType::FETCH_AND_ACCUMULATE),
        Access::CompareAndSwap => atomic(RmaAtomicType::COMPARE_AND_SWAP),
    });
    Some(Operation::RemoteAccess(window, matching))
}

pub fn synchronise(call: &mut Call, epoch: Epoch) -> Code {
    let code = call.forward();
    call.found_nothing = code == SUCCESS && epoch == Epoch::Test && !call.flag(1);
    if code == SUCCESS && call.is_traced() && !call.found_nothing {
        record_epoch(call, epoch);
    }
    code
}

fn record_epoch(call: &Call, epoch: Epoch) -> Option<()> {
    use Epoch::*;
    let (position, target) = match epoch {
        Complete | Wait | Test | UnlockAll | FlushAll => (0, None),
        Fence | LockAll => (1, None),
        Start | Post => (2, None),
        Unlock | Flush => (1, Some(0)),
        Lock => (3, Some(1)),
    };
    let remote = target.map_or(Some(ALL_TARGETS), |at| u32::try_from(call.int(at)).ok())?;
    let opened = matches!(epoch, Start | Post).then(|| define_group(call)).flatten();
    let (window, group, finished) = windows::with(call.handle(position), |window| {
        let side = if matches!(epoch, Start | Complete) {
            &mut window.targets
        } else {
            &mut window.origins
        };
        *side = opened.or(*side);
        let group = *side;
        let finished = match epoch {
            Unlock | Flush => window.unfinished.remove(&remote).unwrap_or_default(),
            Fence | Complete | UnlockAll | FlushAll => {
                std::mem::take(&mut window.unfinished).into_values().flatten().collect()
            }
            _ => Vec::new(),
        };
        (window.id, group, finished)
    })?;

    if epoch == Fence {
        call.note(Record::RmaCollectiveBegin {});
    }
    for matching in finished {
        call.record(Record::RmaOpCompleteNonBlocking { window, matching });
    }
    let both = RmaSyncLevel::PROCESS | RmaSyncLevel::MEMORY;
    let is_exclusive = epoch == Lock && call.int(0) == call.mpi.abi.lock_exclusive;
    let kind = if is_exclusive { LockType::EXCLUSIVE } else { LockType::SHARED };
    call.record(match epoch {
        Fence => collective_end(CollectiveOp::BARRIER, both, window),
        Start | Post => Record::RmaGroupSync { level: RmaSyncLevel::NONE, window, group: group? },
        Complete | Wait | Test => Record::RmaGroupSync { level: both, window, group: group? },
        Lock | LockAll => Record::RmaRequestLock { window, remote, lock: LOCK, kind },
        Unlock | UnlockAll => Record::RmaReleaseLock { window, remote, lock: LOCK },
        Flush | FlushAll => return None,
    });
    Some(())
}

/// The group is the first argument.
fn define_group(call: &Call) -> Option<GroupRef> {
    let ranks = world_ranks(call.mpi, call.handle(0))?;
    contain(|| GroupRef(trace::define(Definition::Group(ranks)).0))
}
