//! The runtime's own threads, which the program must not notice.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use crate::contain;
use crate::containment::SignalsBlocked;
use crate::log::{self, layout::DISABLED};

/// `std::thread` would set up thread-locals with destructors, through the program's `malloc`.
pub struct Helper {
    /// Of under 16 bytes.
    pub name: &'static CStr,
    pub work: fn(),
}

impl Helper {
    /// The caller is muted, which keeps the new thread out of the results.
    pub fn spawn(&'static self) -> Option<libc::pthread_t> {
        // The thread inherits the mask, and so takes none of the program's signals.
        let (_signals, mut thread) = (SignalsBlocked::new(), 0);
        let own = std::ptr::from_ref(self).cast_mut().cast();
        // SAFETY: the pointers are to a local and a static, and the library is never unloaded.
        (unsafe { libc::pthread_create(&mut thread, null(), run, own) } == 0).then_some(thread)
    }
}

extern "C" fn run(helper: *mut c_void) -> *mut c_void {
    log::set_current(DISABLED);
    // SAFETY: `spawn` passes a static.
    let Helper { name, work } = unsafe { &*helper.cast::<Helper>() };
    // SAFETY: the name is a C string.
    unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
    contain(work);
    null_mut()
}

/// Gives this thread a table of its own with only standard error in it. The program then neither
/// sees our descriptors nor closes them. Before Linux 5.9 the table stays shared.
pub fn leave_descriptors() {
    // SAFETY: what is closed belongs to the new table, which no other thread uses.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_UNSHARE) == 0 {
            libc::syscall(libc::SYS_close_range, 0, 1, 0);
        }
    }
}
