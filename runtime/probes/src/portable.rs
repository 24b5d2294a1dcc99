//! The hooks that are ordinary functions, because their callers expect an ordinary call.

use std::ffi::c_void;

use scorep_core::{PortableProbe, Thread, functions};

use crate::arch;

/// `stack` is the instrumented function's stack pointer.
pub extern "C" fn on_entry(function: usize, stack: usize) {
    if !functions::ignores_entry(function)
        && let Some(thread) = Thread::current()
    {
        thread.append_probe(PortableProbe::Entry, function, stack);
    }
}

pub extern "C" fn on_return(function: usize, stack: usize) {
    if !functions::ignores_return(function)
        && let Some(thread) = Thread::current()
    {
        thread.append_probe(PortableProbe::Return, function, stack);
    }
}

/// Closes the frames that a jump skips. The next event would too, but late, and only if it is
/// not deeper on the stack than they are.
///
/// # Safety
/// `buffer` is the argument of a `longjmp`.
pub unsafe extern "C" fn before_longjmp(buffer: *const c_void) {
    if let Some(thread) = Thread::current() {
        // SAFETY: the caller's contract.
        thread.append_probe(PortableProbe::Jump, 0, unsafe { arch::stack_pointer_in(buffer) });
    }
}

/// Learns of a fiber's stack, or of a switch to `context` by a caller at `stack`.
///
/// # Safety
/// `context` is the argument of a `makecontext` if `stack` is 0, else the target of a switch.
pub unsafe extern "C" fn before_context_call(context: *const libc::ucontext_t, stack: usize) {
    let Some(thread) = Thread::current() else { return };
    if stack == 0 {
        // SAFETY: the caller's contract.
        let given = unsafe { (*context).uc_stack };
        thread.append_probe(PortableProbe::NewFiber, given.ss_size, given.ss_sp as usize);
    } else {
        // SAFETY: the caller's contract.
        let target = unsafe { arch::stack_pointer_of(context) };
        thread.append_probe(PortableProbe::SwitchContext, target, stack);
    }
}
