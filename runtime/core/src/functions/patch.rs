//! Writes to the program's code.

use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{arch, lock, warn};

/// Two writers on one page would take each other's permission away.
static WRITER: Mutex<()> = Mutex::new(());

/// Applies `edits`, each an address and its new bytes, in order. The code stays executable.
///
/// # Safety
/// The edits lie in the code of one loaded object, and leave it valid after each of them.
pub unsafe fn write_code<B: AsRef<[u8]>>(edits: &[(usize, B)]) -> io::Result<()> {
    let start = edits.iter().map(|(address, _)| *address).min();
    let end = edits.iter().map(|(address, bytes)| address + bytes.as_ref().len()).max();
    let (Some(start), Some(end)) = (start, end) else { return Ok(()) };
    let first_page = start - start % crate::page_size();
    // SAFETY: the pages hold code, which both settings below leave readable and executable.
    let protect =
        |access| unsafe { libc::mprotect(first_page as _, end - first_page, access) } == 0;

    let _writer = lock(&WRITER);
    if !protect(libc::PROT_READ | libc::PROT_EXEC | libc::PROT_WRITE) {
        // A kernel that refuses writable code mostly still lets a debugger write to it.
        let memory = std::fs::File::options().write(true).open("/proc/self/mem")?;
        return edits
            .iter()
            .try_for_each(|(address, bytes)| memory.write_all_at(bytes.as_ref(), *address as u64));
    }
    for (address, bytes) in edits {
        for (offset, &byte) in bytes.as_ref().iter().enumerate() {
            // SAFETY: the page is writable now, and the rest is the caller's contract.
            unsafe { ((address + offset) as *mut u8).write_volatile(byte) };
        }
    }
    protect(libc::PROT_READ | libc::PROT_EXEC);
    Ok(())
}

/// Turns the probe call that returns to `site` into an instruction without effect.
///
/// # Safety
/// `site` is from a probe's event, and its object is still loaded.
pub unsafe fn switch_off(site: usize, stubs: &Range<usize>) {
    static IS_REFUSED: AtomicBool = AtomicBool::new(false);
    if IS_REFUSED.load(Relaxed) {
        return;
    }
    // SAFETY: the caller's contract; the patch swaps one whole instruction for another.
    let written = unsafe {
        arch::probe_off_patch(site, stubs).map(|(address, byte)| write_code(&[(address, [byte])]))
    };
    if let Some(Err(cause)) = written
        && !IS_REFUSED.swap(true, Relaxed)
    {
        warn(format_args!(
            "cannot switch probes off, so filtered and throttled functions still cost time\n  \
             cause: the system refuses to change the program's code ({})\n  \
             help: rebuild with 'scorep --probes=portable'",
            cause.kind()
        ));
    }
}
