//! Keeps up with the libraries that come and go, since an address means something only meanwhile.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scorep_loader::Counts;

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
    contain(|| {
        let Counts { loads, unloads } = Counts::current();
        if (loads, unloads) != (LOADS.load(Relaxed), generation()) {
            functions::update_objects();
            LOADS.store(loads, Relaxed);
            UNLOADS.store(unloads, Relaxed);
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
