//! Machine-specific code, one module per architecture.

#[cfg(target_arch = "aarch64")]
mod aarch64;
#[cfg(target_arch = "aarch64")]
pub use aarch64::*;

#[cfg(target_arch = "x86_64")]
mod x86_64;
#[cfg(target_arch = "x86_64")]
pub use x86_64::*;

#[cfg(not(all(
    target_os = "linux",
    target_endian = "little",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
compile_error!("the scorep-rs runtime supports Linux on x86-64 and AArch64 only");

// Initial-exec storage costs one load and never allocates, unlike `thread_local!` in a shared
// library. It must stay tiny: all libraries that come by `dlopen` share about 1,700 such bytes.
// The hooks read the first word, the thread's log.
std::arch::global_asm!(
    ".section .tbss,\"awT\",@nobits",
    ".globl scorep_thread_words",
    ".hidden scorep_thread_words",
    ".type scorep_thread_words, @object",
    ".balign 8",
    "scorep_thread_words: .zero 16",
    ".size scorep_thread_words, 16",
    ".text",
);
