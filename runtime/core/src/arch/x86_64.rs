//! The x86-64 primitives of the core.

use std::arch::{asm, naked_asm};
use std::ops::Range;

/// Reads one of the calling thread's two private words.
#[inline(always)]
pub fn thread_word<const INDEX: usize>() -> usize {
    const { assert!(INDEX < 2) };
    let value;
    // SAFETY: reads within this thread's `scorep_thread_words`.
    unsafe {
        asm!(
            "mov {value}, qword ptr [rip + scorep_thread_words@gottpoff]",
            "mov {value}, qword ptr fs:[{value} + {offset}]",
            value = out(reg) value,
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
            "mov {base}, qword ptr [rip + scorep_thread_words@gottpoff]",
            "mov qword ptr fs:[{base} + {offset}], {value}",
            base = out(reg) _,
            value = in(reg) value,
            offset = const INDEX * 8,
            options(nostack, preserves_flags),
        );
    }
}

#[inline(always)]
pub fn cycle_counter() -> u64 {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { std::arch::x86_64::_rdtsc() }
}

/// Whether the counter ticks at one rate on all cores, whatever their power state.
pub fn cycle_counter_is_steady() -> bool {
    // The kernel withdraws a counter that it has seen drift.
    let offered = "/sys/devices/system/clocksource/clocksource0/available_clocksource";
    std::fs::read_to_string(offered).map_or_else(
        |_| has_invariant_counter(),
        |sources| sources.split_whitespace().any(|source| source == "tsc"),
    )
}

fn has_invariant_counter() -> bool {
    const POWER_MANAGEMENT_LEAF: u32 = 0x8000_0007;
    std::arch::x86_64::__cpuid(POWER_MANAGEMENT_LEAF).edx & (1 << 8) != 0
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: only copies a register.
    unsafe { asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
    pointer
}

/// Calls `function(argument)` with the stack pointer at `top`.
///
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
        "push rbp",
        ".cfi_def_cfa_offset 16",
        ".cfi_offset rbp, -16",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        "mov rsp, rdx",
        "call rsi",
        "leave",
        ".cfi_def_cfa rsp, 8",
        "ret",
        ".cfi_endproc",
    )
}

/// Tells Valgrind to hold its reports for this thread back, or to go on with them. On a real
/// processor it does nothing.
pub fn set_valgrind_silent(is_silent: bool) {
    const CHANGE_ERROR_DISABLEMENT: isize = 0x1801;
    let request = [CHANGE_ERROR_DISABLEMENT, if is_silent { 1 } else { -1 }, 0, 0, 0, 0];
    // SAFETY: the rotations add up to two full turns, and Valgrind only reads the request.
    unsafe {
        asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &request,
            inout("rdx") 0 => _,
            options(nostack),
        );
    }
}

/// The program's floating-point traps, rounding mode and sticky flags, put aside while we compute.
pub struct FloatEnvironment(u32);

impl FloatEnvironment {
    const DEFAULT: u32 = 0x1f80;
    const STICKY_FLAGS: u32 = 0x3f;

    #[inline]
    pub fn set_aside() -> Self {
        let program = Self::read();
        if program & !Self::STICKY_FLAGS != Self::DEFAULT {
            Self::write(Self::DEFAULT);
        }
        Self(program)
    }

    #[inline]
    fn read() -> u32 {
        let mut value = 0;
        // SAFETY: stores four bytes into a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack)) };
        value
    }

    #[inline]
    fn write(value: u32) {
        // SAFETY: the value is the default or was read from the register, so no reserved bit is set.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

impl Drop for FloatEnvironment {
    #[inline]
    fn drop(&mut self) {
        if Self::read() != self.0 {
            Self::write(self.0);
        }
    }
}

/// What the direct call that ends at `site` leads to.
///
/// # Safety
/// `site` is the return address of a call in mapped code.
pub unsafe fn callee_before(site: usize) -> Option<usize> {
    // SAFETY: a call precedes `site`, and more code or the ELF header precedes that.
    let [opcode, distance @ ..] = unsafe { ((site - 5) as *const [u8; 5]).read() };
    (opcode == 0xe8).then(|| site.wrapping_add_signed(i32::from_le_bytes(distance) as isize))
}

/// The one byte that turns the probe call ending at `site` into a `test`, and where it goes.
/// One byte cannot tear, so other threads may be running the code.
///
/// # Safety
/// `site` is the return address of a call in mapped code.
pub unsafe fn probe_off_patch(site: usize, stubs: &Range<usize>) -> Option<(usize, u8)> {
    // SAFETY: the caller's contract.
    if let Some(callee) = unsafe { callee_before(site) } {
        return stubs.contains(&callee).then_some((site - 5, 0xa9));
    }
    // SAFETY: a call precedes `site`, and more code or the ELF header precedes that.
    match unsafe { ((site - 6) as *const [u8; 6]).read() } {
        [0xff, 0x15, ..] => Some((site - 6, 0x85)),
        [.., 0x41, 0xff, 0xd2] => Some((site - 2, 0x85)),
        _ => None,
    }
}

/// How far the stack pointer at an entry probe is below that at the function's return probes.
///
/// # Safety
/// `site` is the return address of a call in mapped code.
pub unsafe fn entry_stack_bias(site: usize) -> usize {
    // Nested functions save their static chain around the probe, and `pop r10` follows it.
    const POP_R10: [u8; 2] = [0x41, 0x5a];
    // SAFETY: the function's body follows its entry probe.
    if unsafe { (site as *const [u8; 2]).read() } == POP_R10 { 8 } else { 0 }
}

/// Makes a C function of so many integers or pointers from `$target`, which takes a
/// [`crate::CallerStack`] after them.
#[macro_export]
macro_rules! with_caller_stack {
    ($target:path, 0) => { $crate::with_caller_stack!($target, in "rdi") };
    ($target:path, 1) => { $crate::with_caller_stack!($target, in "rsi") };
    ($target:path, 2) => { $crate::with_caller_stack!($target, in "rdx") };
    ($target:path, in $register:literal) => {{
        // SAFETY: it fills one more argument register, and leaves the stack as the call made it.
        #[unsafe(naked)]
        unsafe extern "C" fn entry() {
            ::std::arch::naked_asm!(concat!("lea ", $register, ", [rsp + 8]"), "jmp {}", sym $target)
        }
        entry as unsafe extern "C" fn()
    }};
}

/// The stack pointer of the code that a signal interrupted, less the zone that leaves may use.
pub fn interrupted_stack(context: &libc::ucontext_t) -> usize {
    const RED_ZONE: usize = 128;
    (context.uc_mcontext.gregs[libc::REG_RSP as usize] as usize).wrapping_sub(RED_ZONE)
}

/// About what the kernel puts on the stack to call a signal handler.
pub const SIGNAL_FRAME: usize = 4096;

/// A return address as it was saved on the stack, made an address again.
#[inline(always)]
pub fn without_signature(address: usize) -> usize {
    address
}
