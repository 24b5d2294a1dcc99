//! The hooks behind patchable probes. They run before a prologue and after an epilogue, where
//! every register but the flags may be live, and follow the protocol of `scorep_core::log`.

use std::arch::naked_asm;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use scorep_core::log::{Kind, Slot, layout};
use scorep_core::{clock, record_probe_slowly};
use scorep_loader::Library;

use crate::portable;

/// The addresses that an object's stubs jump to.
pub struct Hooks {
    pub patchable_entry: usize,
    pub patchable_return: usize,
    pub portable_entry: usize,
    pub portable_return: usize,
}

static HAS_XSAVE: AtomicBool = AtomicBool::new(false);
/// A `clock_gettime` that leaves the vector registers alone.
static CLOCK_GETTIME: AtomicUsize = AtomicUsize::new(0);

impl Hooks {
    pub fn for_this_run() -> Self {
        static DETECT: Once = Once::new();
        DETECT.call_once(|| {
            HAS_XSAVE.store(std::arch::is_x86_feature_detected!("xsave"), Relaxed);
            if !clock::uses_cycle_counter() {
                CLOCK_GETTIME.store(kernel_clock_gettime(), Relaxed);
            }
        });
        let address = |hook: unsafe extern "C" fn()| hook as usize;
        let (entry, exit) = if clock::uses_cycle_counter() {
            (address(entry_by_cycles), address(return_by_cycles))
        } else {
            (address(entry_by_system_clock), address(return_by_system_clock))
        };
        Self {
            patchable_entry: entry,
            patchable_return: exit,
            portable_entry: address(portable_entry),
            portable_return: address(portable_return),
        }
    }
}

/// The kernel builds its own code without vector instructions; libc and its interposers may not.
fn kernel_clock_gettime() -> usize {
    Library::address_in(c"linux-vdso.so.1", c"__vdso_clock_gettime")
        .unwrap_or(clock_gettime_by_system_call as *const () as usize)
}

#[unsafe(naked)]
unsafe extern "C" fn clock_gettime_by_system_call() {
    naked_asm!("mov eax, {number}", "syscall", "ret", number = const libc::SYS_clock_gettime)
}

/// Defines a hook. `$read_clock` leaves the time in `rax` and may change `rdx`. The three scratch
/// registers wait in the red zone, which signal frames skip.
macro_rules! hook {
    ($name:ident, $kind:expr, $($read_clock:literal),+ $(; $callee:ident)?) => {
        #[unsafe(naked)]
        unsafe extern "C" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                "mov [rsp - 8], rcx",
                "mov rcx, qword ptr [rip + scorep_thread_words@gottpoff]",
                "mov rcx, qword ptr fs:[rcx]",
                "cmp rcx, {disabled}",
                "jbe 4f",
                ".if {kind}",
                "cmp rsp, [rcx + {ignore_returns_below}]",
                "jb 2f",
                ".endif",
                "cmp qword ptr [rcx + {busy}], 0",
                "jne 5f",
                "mov [rcx + {busy}], rsp",
                "mov [rsp - 16], rax",
                "mov [rsp - 24], rdx",
                $($read_clock,)+
                "mov rdx, [rcx + {cursor}]",
                "cmp rdx, [rcx + {limit}]",
                "jae 3f",
                "mov [rdx], rax",
                "mov rax, [rsp]",
                ".if {kind}",
                "bts rax, {kind_shift}",
                ".else",
                "mov qword ptr [rcx + {ignore_returns_below}], 0",
                ".endif",
                "mov [rdx + 8], rax",
                "mov [rdx + 16], rsp",
                "add rdx, {slot_size}",
                "mov [rcx + {cursor}], rdx",
                "mov qword ptr [rcx + {busy}], 0",
                "mov rax, [rsp - 16]",
                "mov rdx, [rsp - 24]",
                "2:",
                "mov rcx, [rsp - 8]",
                "ret",
                // The log is full.
                "3:",
                "mov qword ptr [rcx + {busy}], 0",
                "mov rax, [rsp - 16]",
                "mov rdx, [rsp - 24]",
                "jmp 5f",
                // The thread is disabled, or has no log yet.
                "4:",
                "je 2b",
                "5:",
                "mov ecx, {kind}",
                "jmp {slow}",
                ".cfi_endproc",
                kind = const $kind as u8,
                kind_shift = const layout::KIND_SHIFT,
                disabled = const layout::DISABLED,
                ignore_returns_below = const layout::IGNORE_RETURNS_BELOW,
                busy = const layout::BUSY,
                cursor = const layout::CURSOR,
                limit = const layout::LIMIT,
                slot_size = const size_of::<Slot>(),
                slow = sym save_all_and_record,
                $(callee = sym $callee,)?
            )
        }
    };
}

const _: () = assert!(Kind::Entry as u8 == 0 && Kind::Return as u8 == 1);

hook!(entry_by_cycles, Kind::Entry, "rdtsc", "shl rdx, 32", "or rax, rdx");
hook!(return_by_cycles, Kind::Return, "rdtsc", "shl rdx, 32", "or rax, rdx");
hook!(entry_by_system_clock, Kind::Entry, "sub rsp, 24", "call {callee}", "add rsp, 24"; read_system_clock);
hook!(return_by_system_clock, Kind::Return, "sub rsp, 24", "call {callee}", "add rsp, 24"; read_system_clock);

/// Leaves nanoseconds in `rax`, and changes no other register but `rdx`.
#[unsafe(naked)]
unsafe extern "C" fn read_system_clock() {
    naked_asm!(
        "push rbp",
        "mov rbp, rsp",
        ".irp register, rcx, rsi, rdi, r8, r9, r10, r11",
        "push \\register",
        ".endr",
        "sub rsp, 16",
        "and rsp, -16",
        "mov rdi, qword ptr [rip + {clock}@GOTPCREL]",
        "mov edi, [rdi]",
        "mov rsi, rsp",
        "call qword ptr [rip + {clock_gettime}]",
        "imul rax, [rsp], 1000000000",
        "add rax, [rsp + 8]",
        "lea rsp, [rbp - 56]",
        ".irp register, r11, r10, r9, r8, rdi, rsi, rcx, rbp",
        "pop \\register",
        ".endr",
        "ret",
        clock = sym clock::SYSTEM_CLOCK,
        clock_gettime = sym CLOCK_GETTIME,
    )
}

/// x87, SSE, AVX and AVX-512: all that compiled code and libc may change.
const XSAVE_COMPONENTS: u32 = 0b1110_0111;
/// Where the last of them ends.
const XSAVE_SIZE: usize = 2688;
const XSAVE_HEADER: usize = 512;

/// A hook jumps here with the event's kind in `ecx`, and the program's `rcx` in the red zone.
#[unsafe(naked)]
unsafe extern "C" fn save_all_and_record() {
    naked_asm!(
        ".cfi_startproc",
        "sub rsp, 8",
        ".cfi_adjust_cfa_offset 8",
        "push rbp",
        ".cfi_adjust_cfa_offset 8",
        ".cfi_offset rbp, -24",
        "mov rbp, rsp",
        ".cfi_def_cfa_register rbp",
        ".irp register, rax, rdx, rsi, rdi, r8, r9, r10, r11",
        "push \\register",
        ".endr",
        "sub rsp, {xsave_size}",
        "and rsp, -64",
        "mov edi, ecx",
        "mov rsi, [rbp + 16]",
        "cmp byte ptr [rip + {has_xsave}], 0",
        "je 3f",
        "xor edx, edx",
        // `xrstor` faults unless the parts of the header that `xsave` skips are zero.
        ".irp offset, 0, 8, 16, 24, 32, 40, 48, 56",
        "mov [rsp + {xsave_header} + \\offset], rdx",
        ".endr",
        "mov eax, {components}",
        "xsave64 [rsp]",
        "lea rdx, [rbp + 16]",
        "call {record}",
        "xor edx, edx",
        "mov eax, {components}",
        "xrstor64 [rsp]",
        "jmp 2f",
        "3:",
        "fxsave64 [rsp]",
        "lea rdx, [rbp + 16]",
        "call {record}",
        "fxrstor64 [rsp]",
        "2:",
        "lea rsp, [rbp - 64]",
        ".irp register, r11, r10, r9, r8, rdi, rsi, rdx, rax, rbp",
        "pop \\register",
        ".endr",
        ".cfi_def_cfa rsp, 16",
        "pop rcx",
        ".cfi_adjust_cfa_offset -8",
        "ret",
        ".cfi_endproc",
        xsave_size = const XSAVE_SIZE,
        xsave_header = const XSAVE_HEADER,
        components = const XSAVE_COMPONENTS,
        has_xsave = sym HAS_XSAVE,
        record = sym record_probe_slowly,
    )
}

#[unsafe(naked)]
unsafe extern "C" fn portable_entry() {
    naked_asm!("lea rsi, [rsp + 8]", "jmp {}", sym portable::on_entry)
}

#[unsafe(naked)]
unsafe extern "C" fn portable_return() {
    naked_asm!("lea rsi, [rsp + 8]", "jmp {}", sym portable::on_return)
}
