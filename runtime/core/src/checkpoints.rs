//! The thread that writes checkpoints, so that they appear even while the program hangs.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use scorep_config::Settings;
use scorep_model::Ending;

use crate::containment::SignalsBlocked;
use crate::log::{self, layout::DISABLED};
use crate::{contain, job, lock, remark, session};

/// The first wait is the interval divided by this, and each further one twice as long.
const FIRST_DIVISOR: u32 = 8;
/// Unless the user chose the interval, a wait lasts so many times as long as the last checkpoint.
const WAIT_PER_WORK: u32 = 200;

static IS_STOPPED: Mutex<bool> = Mutex::new(false);
static STOP: Condvar = Condvar::new();

/// The caller is muted, which keeps the new thread out of the results.
pub fn start(settings: &Settings) {
    if settings.checkpoint_interval.is_none() {
        return;
    }
    // The thread inherits the mask, and so takes none of the program's signals.
    let _signals = SignalsBlocked::new();
    let (mut thread, mut key) = (0, 0);
    // SAFETY: the pointers are to locals, and the library is never unloaded.
    let is_started = unsafe {
        libc::pthread_key_create(&mut key, Some(stop)) == 0
            && libc::pthread_create(&mut thread, null(), run, null_mut()) == 0
            && libc::pthread_setspecific(key, thread as *const c_void) == 0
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

extern "C" fn run(_: *mut c_void) -> *mut c_void {
    log::set_current(DISABLED);
    // SAFETY: the name is a C string of under 16 bytes.
    unsafe { libc::prctl(libc::PR_SET_NAME, c"scorep".as_ptr()) };
    contain(|| write_until_stopped(session::settings()?));
    null_mut()
}

fn write_until_stopped(settings: &Settings) -> Option<()> {
    let interval = settings.checkpoint_interval?;
    let (mut wait, mut least) = (interval / FIRST_DIVISOR, Duration::ZERO);
    let mut is_chosen = None;
    // The rank is asked for halfway, when `MPI_Init` has had its time.
    while sleep(least.max(wait / 2)) && sleep((wait / 2).mul_f64(stagger(job::rank()))) {
        let is_chosen = *is_chosen.get_or_insert_with(|| {
            leave_descriptors();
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
