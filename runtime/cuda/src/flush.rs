//! Gets the last records out of CUPTI while it and the driver still work.
//!
//! Both take themselves down in exit handlers, long before our results are written. Handlers run
//! in reverse order, so we register ours after a launch, when theirs are in place. Once it has run,
//! CUPTI is left alone unless the program launches more.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc;
use std::time::Duration;

use scorep_core::{SignalsBlocked, contain, lock, remark};

use crate::timeline::TIMELINE;
use crate::{ADAPTER, Adapter, callbacks, launches, search};

/// How long we wait for the GPU. A kernel may never end, and the program would not have waited.
const GPU_PATIENCE: Duration = Duration::from_secs(5);
/// How long we wait for CUPTI, whose locks are held for good if a signal handler has called `exit`.
const CUPTI_PATIENCE: Duration = Duration::from_secs(20);

/// There have been launches, and our exit handler is yet to run.
static EXPECTS_RECORDS: AtomicBool = AtomicBool::new(false);
static IS_EXITING: AtomicBool = AtomicBool::new(false);
static IS_DETACHED: AtomicBool = AtomicBool::new(false);
static IS_STUCK: AtomicBool = AtomicBool::new(false);

thread_local! {
    static RUNS_EXIT_HANDLERS: Cell<bool> = const { Cell::new(false) };
}

pub fn expect_records() {
    // Another thread that kept adding handlers would keep the process from ending.
    let may_register = || !IS_EXITING.load(SeqCst) || RUNS_EXIT_HANDLERS.get();
    if !EXPECTS_RECORDS.load(SeqCst) && may_register() && !EXPECTS_RECORDS.swap(true, SeqCst) {
        // SAFETY: the handler is never unloaded. One that is added during `exit` still runs.
        contain(|| unsafe { libc::atexit(at_exit) });
    }
}

pub fn note_detachment() {
    IS_DETACHED.store(true, SeqCst);
    remark("the GPU's activity is incomplete: CUPTI met a fatal error and stopped", None);
}

fn has_records() -> bool {
    EXPECTS_RECORDS.load(SeqCst) && !IS_DETACHED.load(SeqCst)
}

extern "C" fn at_exit() {
    let Some(adapter) = ADAPTER.get().filter(|_| scorep_core::is_measured_process()) else {
        return;
    };
    RUNS_EXIT_HANDLERS.set(true);
    IS_EXITING.store(true, SeqCst);
    if adapter.features.flush_at_exit {
        contain(|| collect_all(adapter));
    } else {
        let text =
            "the GPU's last activities may be missing, as SCOREP_CUDA_ENABLE has dontflushatexit";
        remark(text, None);
    }
    EXPECTS_RECORDS.store(false, SeqCst);
}

pub fn before_results() {
    let Some(adapter) = ADAPTER.get() else { return };
    contain(|| {
        collect_all(adapter);
        if !IS_STUCK.load(SeqCst) {
            lock(&TIMELINE).finish(&adapter.features);
        }
    });
}

/// Call this only on entry to an API call. Other contexts go on, so nothing is forced.
pub fn before_destruction(adapter: &Adapter, context: Option<usize>) {
    if has_records() {
        wait_for(launches::contexts().into_iter().filter(|&it| Some(it) == context).collect());
        callbacks::hidden(|| flush(adapter, false));
    }
}

fn collect_all(adapter: &'static Adapter) {
    if !has_records() || IS_STUCK.load(SeqCst) {
        return;
    }
    // Even the list of contexts is behind a lock that this thread may hold.
    let is_done = within(GPU_PATIENCE + CUPTI_PATIENCE, || {
        wait_for(launches::contexts());
        flush(adapter, true);
    });
    if !is_done {
        IS_STUCK.store(true, SeqCst);
        remark("the GPU's activity is incomplete: CUPTI did not hand over its records", None);
    }
}

fn flush(adapter: &Adapter, force: bool) {
    if let Err(cause) = adapter.cupti.flush(force) {
        remark(&format!("the GPU's activity may be incomplete: {cause}"), None);
    }
    let dropped = adapter.cupti.take_dropped();
    lock(&TIMELINE).losses.dropped += dropped;
}

/// CUPTI does not wait for the GPU. What has not ended afterwards is counted as untimed.
fn wait_for(contexts: Vec<usize>) {
    type SetCurrent = unsafe extern "C" fn(usize) -> u32;
    type Synchronize = unsafe extern "C" fn() -> u32;
    if contexts.is_empty() {
        return;
    }
    // SAFETY: the types are those of `cuda.h`.
    let functions = search::driver().and_then(|driver| unsafe {
        let set_current = driver.function::<SetCurrent>(c"cuCtxSetCurrent")?;
        Ok((set_current, driver.function::<Synchronize>(c"cuCtxSynchronize")?))
    });
    let Ok((set_current, synchronize)) = functions else { return };
    within(GPU_PATIENCE, move || {
        // SAFETY: the contexts were alive a moment ago, and the driver refuses any that is not.
        unsafe {
            for context in contexts {
                if set_current(context) == 0 {
                    synchronize();
                }
            }
            set_current(0);
        }
    });
}

/// Runs `work` on a thread of its own, which leaves the program's current context alone and can
/// be given up on. Says whether it ended in time.
fn within(limit: Duration, work: impl FnOnce() + Send + 'static) -> bool {
    let (done, is_done) = mpsc::channel();
    let thread = {
        let _signals = SignalsBlocked::new();
        std::thread::Builder::new()
            .spawn(move || done.send(contain(|| callbacks::hidden(work))).is_ok())
    };
    // Joined, so that the driver's clean-up for the thread does not race with the process's.
    thread.is_ok_and(|thread| is_done.recv_timeout(limit).is_ok() && thread.join().is_ok())
}
