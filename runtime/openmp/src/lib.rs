//! Measures OpenMP without touching the program's source. GCC's libgomp has no tools interface, so
//! its entry points are intercepted. LLVM's libomp and its relatives report through OMPT. Each
//! runtime's constructs are watched in only one of the two ways. The lock routines are intercepted
//! under both.

mod directives;
mod entry;
mod gomp;
mod locks;
mod ompt;

use scorep_core::Thread;

#[inline(always)]
fn if_measured(record: impl FnOnce(Thread)) {
    if let Some(thread) = Thread::current() {
        record(thread);
    }
}

/// An address within the call that returns to `return_address`. Unknown, 0, stays so.
fn call_before(return_address: usize) -> usize {
    return_address.saturating_sub(1)
}
