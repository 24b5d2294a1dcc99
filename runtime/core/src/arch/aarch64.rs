//! The AArch64 primitives of the core. `x86_64.rs` says what each is for.

use std::arch::{asm, naked_asm};
use std::ops::Range;

#[inline(always)]
pub fn thread_word<const INDEX: usize>() -> usize {
    const { assert!(INDEX < 2) };
    let value;
    // SAFETY: reads within this thread's `scorep_thread_words`.
    unsafe {
        asm!(
            "adrp {value}, :gottprel:scorep_thread_words",
            "ldr {value}, [{value}, :gottprel_lo12:scorep_thread_words]",
            "mrs {thread}, tpidr_el0",
            "add {value}, {value}, {thread}",
            "ldr {value}, [{value}, {offset}]",
            value = out(reg) value,
            thread = out(reg) _,
            offset = const INDEX * 8,
            options(nostack, preserves_flags, readonly),
        );
    }
    value
}

#[inline(always)]
pub fn set_thread_word<const INDEX: usize>(value: usize) {
    const { assert!(INDEX < 2) };
    // SAFETY: writes within this thread's `scorep_thread_words`.
    unsafe {
        asm!(
            "adrp {base}, :gottprel:scorep_thread_words",
            "ldr {base}, [{base}, :gottprel_lo12:scorep_thread_words]",
            "mrs {thread}, tpidr_el0",
            "add {base}, {base}, {thread}",
            "str {value}, [{base}, {offset}]",
            base = out(reg) _,
            thread = out(reg) _,
            value = in(reg) value,
            offset = const INDEX * 8,
            options(nostack, preserves_flags),
        );
    }
}

/// The generic timer, which `clock_gettime` reads too. Its rate is not the processor's.
#[inline(always)]
pub fn cycle_counter() -> u64 {
    let ticks;
    // Without the barrier, a thread could read the time of an event while it still waits for it.
    // SAFETY: Linux lets programs read the register, or answers for it.
    unsafe { asm!("isb", "mrs {}, cntvct_el0", out(reg) ticks, options(nostack, preserves_flags)) };
    ticks
}

/// The architecture demands one counter, at one rate, for all cores.
pub fn cycle_counter_is_steady() -> bool {
    true
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: only copies a register.
    unsafe { asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
    pointer
}

/// # Safety
/// `top` is the 16-byte aligned end of unused memory that is large enough for `function`.
#[unsafe(naked)]
pub unsafe extern "C" fn call_on_stack(
    argument: *mut u8,
    function: unsafe extern "C" fn(*mut u8),
    top: usize,
) {
    naked_asm!(
        ".cfi_startproc",
        "stp x29, x30, [sp, -16]!",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset x29, -16",
        ".cfi_offset x30, -8",
        "mov x29, sp",
        ".cfi_def_cfa_register x29",
        "mov sp, x2",
        "blr x1",
        "mov sp, x29",
        "ldp x29, x30, [sp], 16",
        ".cfi_def_cfa sp, 0",
        ".cfi_restore x29",
        ".cfi_restore x30",
        "ret",
        ".cfi_endproc",
    )
}

pub fn set_valgrind_silent(is_silent: bool) {
    const CHANGE_ERROR_DISABLEMENT: isize = 0x1801;
    let request = [CHANGE_ERROR_DISABLEMENT, if is_silent { 1 } else { -1 }, 0, 0, 0, 0];
    // SAFETY: the rotations add up to two full turns, and Valgrind only reads the request.
    unsafe {
        asm!(
            "ror x12, x12, 3", "ror x12, x12, 13", "ror x12, x12, 51", "ror x12, x12, 61",
            "orr x10, x10, x10",
            in("x4") &request,
            inout("x3") 0_usize => _,
            options(nostack, preserves_flags),
        );
    }
}

/// The program's floating-point traps, rounding mode and sticky flags, put aside while we compute.
pub struct FloatEnvironment {
    control: u64,
    status: u64,
}

impl FloatEnvironment {
    const DEFAULT_CONTROL: u64 = 0;

    #[inline]
    pub fn set_aside() -> Self {
        let (control, status) = Self::read();
        if control != Self::DEFAULT_CONTROL {
            Self::write(Self::DEFAULT_CONTROL, status);
        }
        Self { control, status }
    }

    #[inline]
    fn read() -> (u64, u64) {
        let (control, status);
        // SAFETY: only copies registers.
        unsafe {
            asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) status, options(nostack));
        }
        (control, status)
    }

    #[inline]
    fn write(control: u64, status: u64) {
        // SAFETY: each value is the default or was read from its register.
        unsafe {
            asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status, options(nostack));
        }
    }
}

impl Drop for FloatEnvironment {
    #[inline]
    fn drop(&mut self) {
        if Self::read() != (self.control, self.status) {
            Self::write(self.control, self.status);
        }
    }
}

/// # Safety
/// `site` is the return address of a call in mapped code.
pub unsafe fn callee_before(site: usize) -> Option<usize> {
    const BRANCH_WITH_LINK: u32 = 0b100101;
    let call = site - 4;
    // SAFETY: the caller's contract.
    let instruction = unsafe { (call as *const u32).read() };
    // The other 26 bits count instructions, and have a sign.
    let distance = (instruction << 6) as i32 >> 4;
    (instruction >> 26 == BRANCH_WITH_LINK).then(|| call.wrapping_add_signed(distance as isize))
}

/// No probe is patchable here.
///
/// # Safety
/// There are no conditions.
pub unsafe fn probe_off_patch(_site: usize, _stubs: &Range<usize>) -> Option<(usize, u8)> {
    None
}

/// # Safety
/// There are no conditions.
pub unsafe fn entry_stack_bias(_site: usize) -> usize {
    0
}

/// Makes a C function of so many integers or pointers from `$target`, which takes a
/// [`crate::CallerStack`] after them.
#[macro_export]
macro_rules! with_caller_stack {
    ($target:path, $count:literal) => {{
        // SAFETY: it fills one more argument register, and leaves the stack as the call made it.
        #[unsafe(naked)]
        unsafe extern "C" fn entry() {
            ::std::arch::naked_asm!(concat!("mov x", $count, ", sp"), "b {}", sym $target)
        }
        entry as unsafe extern "C" fn()
    }};
}

pub fn interrupted_stack(context: &libc::ucontext_t) -> usize {
    context.uc_mcontext.sp as usize
}

/// The least is 4,688 bytes, and SVE's registers come on top.
pub const SIGNAL_FRAME: usize = 8192;

/// Pointer authentication keeps a signature in the upper bits.
#[inline(always)]
pub fn without_signature(mut address: usize) -> usize {
    // SAFETY: this is `xpaclri`, which changes only `x30`, and nothing on older processors.
    unsafe { asm!("hint 7", inout("x30") address, options(pure, nomem, nostack, preserves_flags)) };
    address
}
