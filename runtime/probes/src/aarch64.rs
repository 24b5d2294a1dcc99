//! The probes on AArch64. All are portable, so the hooks are ordinary functions.

use std::arch::naked_asm;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use scorep_core::{PortableProbe, Thread, with_caller_stack};

use crate::portable;

/// The addresses that an object's stubs jump to. Zero makes a stub do nothing.
pub struct Hooks {
    pub patchable_entry: usize,
    /// Only the wrapper of `__cxa_begin_catch` calls it.
    pub patchable_return: usize,
    pub portable_entry: usize,
    pub portable_return: usize,
}

/// What glibc scrambles saved pointers with. It is the same on all threads.
static POINTER_GUARD: AtomicUsize = AtomicUsize::new(0);
/// In a `jmp_buf`.
const STACK_POINTER_SLOT: usize = 13;

impl Hooks {
    pub fn for_this_run() -> Self {
        POINTER_GUARD.store(pointer_guard(), Relaxed);
        Self {
            patchable_entry: 0,
            patchable_return: catch as *const () as usize,
            portable_entry: with_caller_stack!(portable::on_entry, 1) as usize,
            portable_return: with_caller_stack!(portable::on_return, 1) as usize,
        }
    }
}

/// The wrapper gives the catching function's stack pointer as the second argument.
#[unsafe(naked)]
unsafe extern "C" fn catch() {
    naked_asm!("mov x0, x30", "b {}", sym on_catch)
}

extern "C" fn on_catch(site: usize, stack: usize) {
    if let Some(thread) = Thread::current() {
        // The frames that the exception skipped start this far down or further.
        thread.append_probe(PortableProbe::Catch, site, stack - 16);
    }
}

unsafe extern "C" {
    fn _setjmp(buffer: *mut c_void) -> c_int;
}

/// glibc keeps the guard private, so this compares a saved stack pointer with the real one.
#[unsafe(naked)]
extern "C" fn pointer_guard() -> usize {
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, -{frame}]!",
        ".cfi_def_cfa_offset {frame}",
        ".cfi_offset x29, -{frame}",
        ".cfi_offset x30, 8 - {frame}",
        "mov x29, sp",
        "add x0, sp, 16",
        "bl {setjmp}",
        "ldr x0, [sp, 16 + 8 * {slot}]",
        "eor x0, x0, x29",
        "ldp x29, x30, [sp], {frame}",
        ".cfi_def_cfa_offset 0",
        ".cfi_restore x29",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
        // A frame record, and a `jmp_buf` of 312 bytes.
        frame = const 16 + 320,
        slot = const STACK_POINTER_SLOT,
        setjmp = sym _setjmp,
    )
}

/// The stack pointer that `setjmp` saved.
///
/// # Safety
/// `buffer` is a `jmp_buf`.
pub unsafe fn stack_pointer_in(buffer: *const c_void) -> usize {
    // SAFETY: the caller's contract.
    let saved = unsafe { buffer.cast::<usize>().add(STACK_POINTER_SLOT).read() };
    saved ^ POINTER_GUARD.load(Relaxed)
}

/// # Safety
/// `context` has been filled by libc.
pub unsafe fn stack_pointer_of(context: *const libc::ucontext_t) -> usize {
    // SAFETY: the caller's contract.
    let (pointer, stack) = unsafe { ((*context).uc_mcontext.sp as usize, (*context).uc_stack) };
    // A new fiber has pushed nothing, so its pointer is still just outside its stack.
    let is_at_end = pointer == (stack.ss_sp as usize).wrapping_add(stack.ss_size);
    if is_at_end { pointer - size_of::<usize>() } else { pointer }
}

/// The driver asks for no XRay sleds here, so any that an object has are the program's own.
///
/// # Safety
/// There are no conditions.
pub unsafe fn connect_sleds(_sleds: &[u8], _entry_stub: usize, _return_stub: usize) {}
