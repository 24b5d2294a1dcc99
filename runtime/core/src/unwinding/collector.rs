//! The thread that empties the rings, since a sampled thread may never call into the runtime.
//!
//! It lives only while a sampled thread does, or a process whose threads have all ended would not.

use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use super::objects;
use crate::helper::{self, Helper};
use crate::{lock, remark, session};

const INTERVAL: Duration = Duration::from_millis(25);

static COLLECTOR: Mutex<Option<libc::pthread_t>> = Mutex::new(None);
/// It changes only under the lock above, which the collector never takes.
static SAMPLED_THREADS: AtomicUsize = AtomicUsize::new(0);

static IS_IN_LOADER: AtomicBool = AtomicBool::new(false);
/// Those in progress.
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// A child would inherit the loader's lock as the collector held it, and hang in `dlopen`.
pub(super) fn keep_clear_of_forks() {
    extern "C" fn before() {
        FORKS.fetch_add(1, SeqCst);
        // The patience is for a handler that forks, whose own thread the collector may wait for.
        let start = std::time::Instant::now();
        while IS_IN_LOADER.load(SeqCst) && start.elapsed() < Duration::from_secs(1) {
            std::thread::yield_now();
        }
    }
    extern "C" fn in_parent() {
        FORKS.fetch_sub(1, SeqCst);
    }
    extern "C" fn in_child() {
        IS_IN_LOADER.store(false, SeqCst);
    }
    // SAFETY: the handlers only use atomics and the clock, and the library is never unloaded.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}

/// The caller of this and of [`thread_ends`] is muted, and holds no lock.
pub(crate) fn thread_begins() {
    if super::generator().is_none() {
        return;
    }
    let mut collector = lock(&COLLECTOR);
    if SAMPLED_THREADS.fetch_add(1, Relaxed) == 0 {
        static HELPER: Helper = Helper { name: c"scorep-samples", work: collect };
        *collector = HELPER.spawn();
        if collector.is_none() {
            remark("samples may be lost, as the system refused a thread for them", None);
        }
    }
}

pub(crate) fn thread_ends() {
    if super::generator().is_none() {
        return;
    }
    let mut collector = lock(&COLLECTOR);
    if SAMPLED_THREADS.fetch_sub(1, Relaxed) == 1
        && let Some(thread) = collector.take()
    {
        // SAFETY: the id is of a thread that nothing else joins.
        unsafe { libc::pthread_join(thread, null_mut()) };
    }
}

fn collect() {
    helper::leave_descriptors();
    std::thread::sleep(INTERVAL);
    while SAMPLED_THREADS.load(Relaxed) != 0 && session::is_running() {
        IS_IN_LOADER.store(true, SeqCst);
        if FORKS.load(SeqCst) == 0 {
            objects::refresh();
        }
        IS_IN_LOADER.store(false, SeqCst);
        objects::collect(None);
        std::thread::sleep(INTERVAL);
    }
}
