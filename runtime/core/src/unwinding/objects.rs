//! Keeps up with the libraries that come and go, since an address means something only meanwhile.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::containment::{CancellationOff, SignalsBlocked, is_inside};
use crate::log::Muted;
use crate::{contain, functions, location, session, thread};

/// The loader's counts, when the table of objects was last brought up to date.
static LOADS: AtomicU64 = AtomicU64::new(0);
static UNLOADS: AtomicU64 = AtomicU64::new(0);

/// What is remembered of code addresses holds while this stays the same.
#[inline]
pub fn generation() -> u64 {
    UNLOADS.load(Relaxed)
}

/// Takes the loader's lock, so it is not for a batch.
pub(super) fn refresh() {
    unsafe extern "C" fn read(
        info: *mut libc::dl_phdr_info,
        _: usize,
        counts: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a valid description, and the counts are those below.
        unsafe { counts.cast::<[u64; 2]>().write([(*info).dlpi_adds, (*info).dlpi_subs]) };
        1
    }
    contain(|| {
        let mut counts = [0_u64; 2];
        // SAFETY: the counts outlive the call.
        unsafe { libc::dl_iterate_phdr(Some(read), (&raw mut counts).cast()) };
        if counts != [LOADS.load(Relaxed), generation()] {
            functions::update_objects();
            LOADS.store(counts[0], Relaxed);
            UNLOADS.store(counts[1], Relaxed);
        }
    });
}

/// Names the stacks that wait on any thread, and their libraries' functions with them.
pub(super) fn collect(own: Option<&location::Location>) {
    for location in location::all() {
        location.lock().catch_up_with_stacks(own.is_some_and(|own| std::ptr::eq(own, location)));
    }
}

/// Runs `unload`, which may unmap libraries, and names the samples in them while that is possible.
pub fn around_unloading<R>(unload: impl FnOnce() -> R) -> R {
    if !super::is_on() || is_inside() || !session::is_running() {
        return unload();
    }
    let settle = |is_before| {
        let (_signals, _cancellation) = (SignalsBlocked::new(), CancellationOff::new());
        let muted = Muted::new();
        contain(|| {
            if is_before {
                refresh();
            }
            thread::on_spare_stack(|| collect(muted.location()));
            refresh();
        });
    };
    settle(true);
    let result = unload();
    settle(false);
    result
}
