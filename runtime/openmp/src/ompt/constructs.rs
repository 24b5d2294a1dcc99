//! Worksharing and synchronisation.

use std::ffi::{c_int, c_uint};

use scorep_core::{Class, Directive, LockModel, Thread};

use super::tasks::TaskData;
use super::{SCOPE_BEGIN, SCOPE_END, Unused};
use crate::directives::{
    ATOMIC, BARRIER, CRITICAL, CRITICAL_BLOCK, DISTRIBUTE, IMPLEMENTATION_BARRIER,
    IMPLICIT_BARRIER, LOOP, MASKED, ORDERED, ORDERED_BLOCK, SECTIONS, SINGLE, SINGLE_BLOCK,
    TASKGROUP, TASKLOOP, TASKWAIT, WORKSHARE,
};
use crate::{call_before, if_measured};

const WORK_SINGLE_EXECUTOR: c_int = 3;

/// `ompt_mutex_t`.
const MUTEX_CRITICAL: c_int = 5;
const MUTEX_ATOMIC: c_int = 6;
const MUTEX_ORDERED: c_int = 7;

/// An `endpoint` may be both at once.
fn mark(thread: Thread, directive: &'static Directive, endpoint: c_int, return_address: usize) {
    if endpoint & SCOPE_BEGIN != 0 {
        thread.enter_construct(directive, call_before(return_address));
    }
    if endpoint & SCOPE_END != 0 {
        thread.leave_construct(directive.class);
    }
}

pub extern "C" fn on_work(
    kind: c_int,
    endpoint: c_int,
    _parallel: Unused,
    _task: Unused,
    _count: u64,
    return_address: usize,
) {
    // `ompt_work_t`. Since OpenMP 5.2 a loop's kind tells its schedule.
    let directive = match kind {
        1 | 10..=13 => &LOOP,
        2 => &SECTIONS,
        WORK_SINGLE_EXECUTOR | 4 => &SINGLE,
        5 => &WORKSHARE,
        6 => &DISTRIBUTE,
        7 => &TASKLOOP,
        _ => return,
    };
    if_measured(|thread| {
        mark(thread, directive, endpoint, return_address);
        if (kind, endpoint) == (WORK_SINGLE_EXECUTOR, SCOPE_BEGIN) {
            thread.enter_construct(&SINGLE_BLOCK, call_before(return_address));
        }
    });
}

pub extern "C" fn on_masked(endpoint: c_int, _: Unused, _task: Unused, return_address: usize) {
    if_measured(|thread| mark(thread, &MASKED, endpoint, return_address));
}

pub extern "C" fn on_sync_region_wait(
    kind: c_int,
    endpoint: c_int,
    _parallel: Unused,
    task: Option<&TaskData>,
    return_address: usize,
) {
    // `ompt_sync_region_t`.
    let directive = match kind {
        1 | 3 => &BARRIER,
        2 | 8..=10 => &IMPLICIT_BARRIER,
        4 => &IMPLEMENTATION_BARRIER,
        5 => &TASKWAIT,
        6 => &TASKGROUP,
        _ => return,
    };
    if_measured(|thread| {
        // Before OpenMP 5.1, only its address tells a team's last barrier from the others.
        if endpoint == SCOPE_BEGIN && matches!((kind, return_address), (9 | 10, _) | (2, 0)) {
            return thread.enter_team_barrier();
        }
        if directive.class == Class::Wait && endpoint == SCOPE_END {
            thread.resume_task(TaskData::task(task));
        }
        mark(thread, directive, endpoint, return_address);
    });
}

pub extern "C" fn on_mutex_acquire(
    kind: c_int,
    _hint: c_uint,
    _implementation: c_uint,
    _key: usize,
    return_address: usize,
) {
    let directive = match kind {
        MUTEX_CRITICAL => &CRITICAL,
        MUTEX_ATOMIC => &ATOMIC,
        MUTEX_ORDERED => &ORDERED,
        _ => return,
    };
    if_measured(|thread| thread.enter_construct(directive, call_before(return_address)));
}

pub extern "C" fn on_mutex_acquired(kind: c_int, key: usize, return_address: usize) {
    let block = match kind {
        MUTEX_CRITICAL => &CRITICAL_BLOCK,
        MUTEX_ORDERED => &ORDERED_BLOCK,
        _ => return,
    };
    if_measured(|thread| {
        if kind == MUTEX_CRITICAL {
            thread.await_release_record(key);
            thread.lock_acquired(LockModel::OPENMP, key);
        }
        thread.enter_construct(block, call_before(return_address));
    });
}

pub extern "C" fn on_mutex_released(kind: c_int, key: usize, _return_address: usize) {
    match kind {
        MUTEX_CRITICAL => if_measured(|thread| {
            thread.leave_construct(Class::Block);
            thread.lock_releasing(LockModel::OPENMP, key);
            thread.leave_construct_at_once(Class::Exclusion);
        }),
        MUTEX_ATOMIC | MUTEX_ORDERED => {
            if_measured(|thread| thread.leave_construct(Class::Exclusion));
        }
        _ => {}
    }
}
