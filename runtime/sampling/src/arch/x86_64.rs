//! The registers of x86-64, by their numbers in DWARF.

use std::arch::asm;
use std::time::{Duration, Instant};

use crate::walk::Place;

/// Below its stack pointer, a function may still keep this much.
pub const RED_ZONE: usize = 128;

pub const FRAME_POINTER: u8 = 6;
pub const STACK_POINTER: u8 = 7;
/// It also stands for the return address.
pub const INSTRUCTION_POINTER: u8 = 16;
/// Those that a caller finds again after the call: `rbx`, `rbp`, `r12` to `r15`, and the above.
pub const RESTORED: [u8; 7] = [3, FRAME_POINTER, 12, 13, 14, 15, INSTRUCTION_POINTER];

pub const VENDOR: gimli::Vendor = gimli::Vendor::Default;

/// How much a call pushes, and where it leaves the return address.
pub const PUSHED_BY_CALL: i32 = 8;
pub const RETURN_ADDRESS_ON_ENTRY: Place = Place::Behind(STACK_POINTER, 0);
/// Whether the frame pointer and the return address are the first words that a function pushes.
pub const FRAME_POINTER_TELLS_END: bool = true;

/// Where the return address is if the table does not mention its `column`.
pub fn unsaved_return_address(_column: u8) -> Place {
    Place::Nowhere
}

/// If the code at `address` ends a signal handler and needs a rule of ours: where the interrupted
/// stack pointer and the [`RESTORED`] are. Here, libc's table tells.
pub fn signal_frame(_address: usize) -> Option<(Place, [Place; RESTORED.len()])> {
    None
}

#[derive(Clone, Copy, Default)]
pub struct Registers(pub(super) [usize; 17]);

impl Registers {
    pub fn interrupted(context: &libc::ucontext_t) -> Self {
        use libc::{
            REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RAX, REG_RBP,
            REG_RBX, REG_RCX, REG_RDI, REG_RDX, REG_RIP, REG_RSI, REG_RSP,
        };
        let order = [
            REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8, REG_R9,
            REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
        ];
        Self(order.map(|index| context.uc_mcontext.gregs[index as usize] as usize))
    }

    #[cfg(test)]
    pub fn fill(context: &mut libc::ucontext_t, mut value: impl FnMut() -> usize) {
        context.uc_mcontext.gregs.fill_with(|| value() as i64);
    }

    /// They describe the calling frame, and so hold until it returns.
    #[inline(always)]
    pub fn here() -> Self {
        let mut registers = Self::default();
        // SAFETY: it only stores into the array.
        unsafe {
            asm!(
                "mov [rdi + 8 * 3], rbx",
                "mov [rdi + 8 * 6], rbp",
                "mov [rdi + 8 * 7], rsp",
                "mov [rdi + 8 * 12], r12",
                "mov [rdi + 8 * 13], r13",
                "mov [rdi + 8 * 14], r14",
                "mov [rdi + 8 * 15], r15",
                "lea rax, [rip]",
                "mov [rdi + 8 * 16], rax",
                in("rdi") registers.0.as_mut_ptr(),
                out("rax") _,
                options(nostack, preserves_flags),
            );
        }
        registers
    }
}

/// The processor's nominal rate. It is rounded, so that the ranks of a job agree.
pub fn gigahertz() -> f64 {
    // The shortest bracket is one that no other process interrupted.
    let reading = || {
        let bracket = |_| (cycle_counter(), Instant::now(), cycle_counter());
        (0..4).map(bracket).min_by_key(|(before, _, after)| after.wrapping_sub(*before))
    };
    let first = reading();
    std::thread::sleep(Duration::from_micros(200));
    first.zip(reading()).map_or(1.0, |(first, last)| {
        let rate = last.0.wrapping_sub(first.0) as f64 / (last.1 - first.1).as_nanos() as f64;
        ((rate * 10.0).round() / 10.0).max(0.1)
    })
}

fn cycle_counter() -> u64 {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { std::arch::x86_64::_rdtsc() }
}

/// If `expression` is the linker's for a PLT: how far above the stack pointer the frame ends at
/// `address`. An entry pushes a word partway through its 16 bytes.
pub fn frame_size_in_plt(expression: &[u8], address: usize) -> Option<i32> {
    const LITERAL_0: u8 = 0x30;
    let &[0x77, 8, 0x80, 0, 0x3f, 0x1a, pushed_at, 0x2a, 0x33, 0x24, 0x22] = expression else {
        return None;
    };
    Some(if address % 16 >= pushed_at.wrapping_sub(LITERAL_0).into() { 16 } else { 8 })
}
