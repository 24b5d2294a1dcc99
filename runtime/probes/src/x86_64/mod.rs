//! The probes on x86-64.

mod hooks;
mod xray;

use std::arch::asm;
use std::ffi::c_void;

pub use hooks::Hooks;
pub use xray::connect_sleds;

/// The stack pointer that `setjmp` saved.
///
/// # Safety
/// `buffer` is a `jmp_buf`.
pub unsafe fn stack_pointer_in(buffer: *const c_void) -> usize {
    const STACK_POINTER_SLOT: usize = 6;
    // SAFETY: the caller's contract.
    let saved = unsafe { buffer.cast::<usize>().add(STACK_POINTER_SLOT).read() };
    if !cfg!(target_env = "gnu") {
        return saved;
    }
    // glibc scrambles saved pointers with a word of the thread's control block.
    let guard: usize;
    // SAFETY: every thread has that block.
    unsafe {
        asm!("mov {}, qword ptr fs:[0x30]", out(reg) guard, options(nostack, readonly, preserves_flags))
    };
    saved.rotate_right(17) ^ guard
}

/// # Safety
/// `context` has been filled by libc.
pub unsafe fn stack_pointer_of(context: *const libc::ucontext_t) -> usize {
    // SAFETY: the caller's contract.
    unsafe { (*context).uc_mcontext.gregs[libc::REG_RSP as usize] as usize }
}
