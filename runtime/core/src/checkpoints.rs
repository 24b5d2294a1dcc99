//! The thread that writes checkpoints, so that they appear even while the program hangs.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use scorep_config::Settings;
use scorep_model::Ending;

use crate::helper::{self, Helper};
use crate::{job, lock, log, remark, session};

/// The first wait is the interval divided by this, and each further one twice as long.
const FIRST_DIVISOR: u32 = 8;
/// Unless the user chose the interval, a wait lasts so many times as long as the last checkpoint.
const WAIT_PER_WORK: u32 = 200;

static IS_STOPPED: Mutex<bool> = Mutex::new(false);
static STOP: Condvar = Condvar::new();

static WRITER: Helper = Helper { name: c"scorep", work: || _ = write_until_stopped() };

/// The caller is muted.
pub fn start(settings: &Settings) {
    if settings.checkpoint_interval.is_none() {
        return;
    }
    let mut key = 0;
    // SAFETY: the pointer is to a local, and the library is never unloaded.
    let is_started = unsafe {
        libc::pthread_key_create(&mut key, Some(stop)) == 0
            && WRITER
                .spawn()
                .is_some_and(|thread| libc::pthread_setspecific(key, thread as *const c_void) == 0)
    };
    if !is_started {
        remark("there were no checkpoints, as the system refused a thread for them", None);
    }
}

/// Runs if the starting thread ends before the process. That then lasts until its last thread
/// has ended, which must not be ours.
unsafe extern "C" fn stop(thread: *mut c_void) {
    if session::is_measured_process() {
        let _muted = log::Muted::new();
        *lock(&IS_STOPPED) = true;
        STOP.notify_one();
        // SAFETY: `start` stored the thread's id, and nothing else joins it.
        unsafe { libc::pthread_join(thread as libc::pthread_t, null_mut()) };
    }
}

fn write_until_stopped() -> Option<()> {
    let settings = session::settings()?;
    let interval = settings.checkpoint_interval?;
    let (mut wait, mut least) = (interval / FIRST_DIVISOR, Duration::ZERO);
    let mut is_chosen = None;
    // The rank is asked for halfway, when `MPI_Init` has had its time.
    while sleep(least.max(wait / 2)) && sleep((wait / 2).mul_f64(stagger(job::rank()))) {
        let is_chosen = *is_chosen.get_or_insert_with(|| {
            helper::leave_descriptors();
            settings.explicit().iter().any(|(name, _)| name == "SCOREP_CHECKPOINT_INTERVAL")
        });
        let start = Instant::now();
        job::save(Ending::Unknown);
        least = if is_chosen { Duration::ZERO } else { start.elapsed() * WAIT_PER_WORK };
        wait = interval.min(wait.saturating_mul(2));
    }
    Some(())
}

/// Spreads any run of ranks evenly between 0 and 1, so that they do not all write at once.
fn stagger(rank: u32) -> f64 {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    1.0 - (f64::from(rank) * GOLDEN_RATIO).fract()
}

/// False once the thread is to end.
fn sleep(duration: Duration) -> bool {
    let woken = STOP.wait_timeout_while(lock(&IS_STOPPED), duration, |is_stopped| !*is_stopped);
    !*woken.unwrap_or_else(PoisonError::into_inner).0
}
