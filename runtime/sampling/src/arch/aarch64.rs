//! The registers of AArch64, by their numbers in DWARF. `x86_64.rs` says what each item is for.

use std::arch::asm;
use std::mem::offset_of;

use libc::{mcontext_t, siginfo_t, ucontext_t};

use crate::walk::Place;
use crate::walk::memory::is_readable;

pub const RED_ZONE: usize = 0;

pub const FRAME_POINTER: u8 = 29;
const LINK: u8 = 30;
pub const STACK_POINTER: u8 = 31;
pub const INSTRUCTION_POINTER: u8 = 32;
/// Compilers describe a frame that makes calls by no other register.
pub const RESTORED: [u8; 3] = [FRAME_POINTER, LINK, INSTRUCTION_POINTER];

/// Tables say where return addresses are signed.
pub const VENDOR: gimli::Vendor = gimli::Vendor::AArch64;

pub const PUSHED_BY_CALL: i32 = 0;
pub const RETURN_ADDRESS_ON_ENTRY: Place = Place::Sum(LINK, 0);
/// GCC puts them below the local variables.
pub const FRAME_POINTER_TELLS_END: bool = false;

pub fn unsaved_return_address(column: u8) -> Place {
    Place::Sum(column, 0)
}

/// The kernel's code has no table, or one that leaves the interrupted function out.
pub fn signal_frame(address: usize) -> Option<(Place, [Place; RESTORED.len()])> {
    /// `mov x8, SYS_rt_sigreturn` and `svc 0`.
    const RETURN_FROM_SIGNAL: [u32; 2] = [0xd280_1168, 0xd400_0001];
    const CONTEXT: usize = size_of::<siginfo_t>() + offset_of!(ucontext_t, uc_mcontext);
    // A return address arrives less one.
    let code = address.checked_next_multiple_of(4).filter(|&code| is_readable(code))?;
    // SAFETY: the kernel has just read these eight bytes, and they are aligned.
    let instructions = unsafe { (code as *const [u32; 2]).read_volatile() };
    // The registers lie in the order of their numbers.
    let saved = |number: u8| {
        let offset = CONTEXT + offset_of!(mcontext_t, regs) + 8 * usize::from(number);
        Place::Behind(STACK_POINTER, offset as i32)
    };
    (instructions == RETURN_FROM_SIGNAL).then(|| (saved(STACK_POINTER), RESTORED.map(saved)))
}

#[derive(Clone, Copy)]
pub struct Registers(pub(super) [usize; 33]);

impl Registers {
    pub fn interrupted(context: &ucontext_t) -> Self {
        let machine = &context.uc_mcontext;
        let mut registers = Self([0; _]);
        let values = machine.regs.iter().chain([&machine.sp, &machine.pc]);
        registers.0.iter_mut().zip(values).for_each(|(ours, &value)| *ours = value as usize);
        registers
    }

    #[cfg(test)]
    pub fn fill(context: &mut ucontext_t, mut value: impl FnMut() -> usize) {
        let machine = &mut context.uc_mcontext;
        let all = machine.regs.iter_mut().chain([&mut machine.sp, &mut machine.pc]);
        all.for_each(|register| *register = value() as u64);
    }

    /// They describe the calling frame, and so hold until it returns.
    #[inline(always)]
    pub fn here() -> Self {
        let mut registers = Self([0; _]);
        // SAFETY: it only stores into the array.
        unsafe {
            asm!(
                "stp x29, x30, [x0, 8 * 29]",
                "mov x1, sp",
                "adr x2, .",
                "stp x1, x2, [x0, 8 * 31]",
                in("x0") registers.0.as_mut_ptr(),
                out("x1") _,
                out("x2") _,
                // This makes the function save its return address before it comes here.
                out("x30") _,
                options(nostack, preserves_flags),
            );
        }
        registers
    }
}

/// The timer's rate says nothing of the processor's, and a virtual machine tells none.
pub fn gigahertz() -> f64 {
    const USUAL: f64 = 2.5;
    let kilohertz =
        std::fs::read_to_string("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
    let kilohertz = kilohertz.ok().and_then(|text| text.trim().parse::<f64>().ok());
    kilohertz.map_or(USUAL, |rate| ((rate / 1e5).round() / 10.0).max(0.1))
}

/// A PLT pushes nothing here.
pub fn frame_size_in_plt(_expression: &[u8], _address: usize) -> Option<i32> {
    None
}
