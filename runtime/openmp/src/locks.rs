//! The lock routines. OMPT has events for them, but none for the end of a test that fails.

use scorep_core::{LockModel, StaticRegion, Thread};
use scorep_model::{Paradigm, Role};

use crate::entry::handlers;

/// `routine` is one of the functions below, whose `key` is the address of the lock's variable.
macro_rules! routines {
    ($($handler:ident = $routine:ident($name:literal);)*) => {
        handlers! {$(
            fn $handler(thread, call, real) {
                static REGION: StaticRegion =
                    StaticRegion::new($name, "OMP", Paradigm::OpenMp, Role::Wrapper);
                let region = REGION.id();
                thread.enter_call(region);
                let result = $routine(thread, call.arguments[0], real);
                thread.leave(region);
                result
            }
        )*}
    };
}

routines! {
    scorep_omp_init_lock = renew("omp_init_lock");
    scorep_omp_destroy_lock = renew("omp_destroy_lock");
    scorep_omp_set_lock = set("omp_set_lock");
    scorep_omp_test_lock = test("omp_test_lock");
    scorep_omp_unset_lock = unset("omp_unset_lock");
    scorep_omp_init_nest_lock = renew("omp_init_nest_lock");
    scorep_omp_destroy_nest_lock = renew("omp_destroy_nest_lock");
    scorep_omp_set_nest_lock = set("omp_set_nest_lock");
    scorep_omp_test_nest_lock = test("omp_test_nest_lock");
    scorep_omp_unset_nest_lock = unset("omp_unset_nest_lock");
}

fn renew(thread: Thread, key: usize, real: impl FnOnce() -> usize) -> usize {
    thread.forget_lock(key);
    real()
}

fn set(thread: Thread, key: usize, real: impl FnOnce() -> usize) -> usize {
    let result = real();
    thread.lock_acquired(LockModel::OPENMP, key);
    result
}

fn test(thread: Thread, key: usize, real: impl FnOnce() -> usize) -> usize {
    let result = real();
    // The rest of the register is undefined.
    if result as u32 != 0 {
        thread.lock_acquired(LockModel::OPENMP, key);
    }
    result
}

fn unset(thread: Thread, key: usize, real: impl FnOnce() -> usize) -> usize {
    thread.lock_releasing(LockModel::OPENMP, key);
    real()
}
