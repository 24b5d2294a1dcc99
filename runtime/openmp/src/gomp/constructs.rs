//! Worksharing and synchronisation.

use scorep_core::{Class, Directive, LockModel, Thread};

use crate::directives::{
    ATOMIC, BARRIER, CRITICAL, CRITICAL_BLOCK, IMPLICIT_BARRIER, LOOP, ORDERED, ORDERED_BLOCK,
    SECTIONS, SINGLE, SINGLE_BLOCK, TASKGROUP, TASKWAIT, TASKWAIT_DEPEND,
};
use crate::entry::{Call, handlers};

/// The key of the lock that all critical sections without a name share. No lock has this address.
const UNNAMED: usize = 1;

/// For a construct that lasts as long as the call.
#[inline(always)]
fn visit(
    thread: Thread,
    directive: &'static Directive,
    call: &Call,
    real: impl FnOnce() -> usize,
) -> usize {
    thread.enter_construct(directive, call.address());
    leave_after(thread, directive.class, real)
}

#[inline(always)]
fn leave_after(thread: Thread, class: Class, real: impl FnOnce() -> usize) -> usize {
    let result = real();
    thread.leave_construct(class);
    result
}

fn start_critical(thread: Thread, key: usize, call: &Call, real: impl FnOnce() -> usize) -> usize {
    thread.enter_construct(&CRITICAL, call.address());
    let result = real();
    thread.lock_acquired(LockModel::OPENMP, key);
    thread.enter_construct(&CRITICAL_BLOCK, call.address());
    result
}

fn end_critical(thread: Thread, key: usize, real: impl FnOnce() -> usize) -> usize {
    thread.leave_construct(Class::Block);
    thread.lock_releasing(LockModel::OPENMP, key);
    leave_after(thread, Class::Exclusion, real)
}

handlers! {
    /// GCC makes the same call for the barrier after a static loop or a `single`.
    fn scorep_gomp_barrier(thread, call, real) {
        visit(thread, &BARRIER, call, real)
    }

    /// Its start ends the loop or the sections before it.
    fn scorep_gomp_implicit_barrier(thread, call, real) {
        visit(thread, &IMPLICIT_BARRIER, call, real)
    }

    fn scorep_gomp_loop_start(thread, call, real) {
        thread.enter_construct(&LOOP, call.address());
        real()
    }

    fn scorep_gomp_sections_start(thread, call, real) {
        thread.enter_construct(&SECTIONS, call.address());
        real()
    }

    fn scorep_gomp_worksharing_end(thread, call, real) {
        leave_after(thread, Class::Worksharing, real)
    }

    /// No call marks the end of the block.
    fn scorep_gomp_single_start(thread, call, real) {
        visit(thread, &SINGLE, call, real)
    }

    /// The thread that gets null runs the block. The others wait in the call for its data.
    fn scorep_gomp_single_copy_start(thread, call, real) {
        thread.enter_construct(&SINGLE, call.address());
        let data = real();
        match data {
            0 => thread.enter_construct(&SINGLE_BLOCK, call.address()),
            _ => thread.leave_construct(Class::Worksharing),
        }
        data
    }

    fn scorep_gomp_single_copy_end(thread, call, real) {
        thread.leave_construct(Class::Block);
        leave_after(thread, Class::Worksharing, real)
    }

    fn scorep_gomp_critical_start(thread, call, real) {
        start_critical(thread, UNNAMED, call, real)
    }

    fn scorep_gomp_critical_end(thread, call, real) {
        end_critical(thread, UNNAMED, real)
    }

    fn scorep_gomp_critical_name_start(thread, call, real) {
        start_critical(thread, call.arguments[0], call, real)
    }

    fn scorep_gomp_critical_name_end(thread, call, real) {
        end_critical(thread, call.arguments[0], real)
    }

    fn scorep_gomp_ordered_start(thread, call, real) {
        thread.enter_construct(&ORDERED, call.address());
        let result = real();
        thread.enter_construct(&ORDERED_BLOCK, call.address());
        result
    }

    fn scorep_gomp_atomic_start(thread, call, real) {
        thread.enter_construct(&ATOMIC, call.address());
        real()
    }

    fn scorep_gomp_exclusion_end(thread, call, real) {
        leave_after(thread, Class::Exclusion, real)
    }

    fn scorep_gomp_taskwait(thread, call, real) {
        visit(thread, &TASKWAIT, call, real)
    }

    fn scorep_gomp_taskwait_depend(thread, call, real) {
        visit(thread, &TASKWAIT_DEPEND, call, real)
    }

    fn scorep_gomp_taskgroup_end(thread, call, real) {
        visit(thread, &TASKGROUP, call, real)
    }
}
