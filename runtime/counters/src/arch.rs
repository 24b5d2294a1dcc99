//! Reading one of the processor's counters without the kernel.

/// # Safety
/// The kernel has allowed it, and has named `index`.
#[cfg(target_arch = "x86_64")]
#[inline]
pub unsafe fn read_counter(index: u32) -> Option<u64> {
    let (low, high): (u32, u32);
    // SAFETY: the caller's contract.
    unsafe {
        std::arch::asm!("rdpmc", in("ecx") index, out("eax") low, out("edx") high, options(nostack));
    }
    Some(u64::from(high) << 32 | u64::from(low))
}

/// # Safety
/// There are no conditions here.
#[cfg(not(target_arch = "x86_64"))]
pub unsafe fn read_counter(_index: u32) -> Option<u64> {
    None
}
