//! Saves the results of a process that is about to end without its exit handlers.
//!
//! The rescue runs on the thread that met the end, perhaps in a handler. It is safe there as a batch
//! is: it has its own heap and stack, and takes only our locks, which other threads soon release.
//! Should it get stuck all the same, a watchdog ends the process as it would have ended.

mod actions;
mod fortran;
mod handler;
mod watchdog;

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use scorep_model::Ending;

pub use self::actions::{is_watched, sigaction};
pub(crate) use self::fortran::is_fortran_error;
use self::watchdog::{Fate, Watchdog};
use crate::containment::{CancellationOff, Inside, SignalsBlocked, is_inside};
use crate::{job, session, thread, thread_id};

/// Slurm waits 30 s between `SIGTERM` and `SIGKILL`.
const PATIENCE: Duration = Duration::from_secs(25);
/// For a thread that may have been interrupted with one of our locks in hand.
const SHORT_PATIENCE: Duration = Duration::from_secs(3);

/// The id of the thread that is saving the results, or that has and now ends the process.
static RESCUER: AtomicI32 = AtomicI32::new(0);

unsafe extern "C" {
    fn __cxa_at_quick_exit(handler: extern "C" fn(*mut c_void), owner: *mut c_void) -> c_int;
}

pub(crate) fn watch() {
    extern "C" fn on_quick_exit(_: *mut c_void) {
        rescue(Fate::Exit(1), || job::abandon(Ending::ImmediateExit));
    }
    actions::watch();
    // SAFETY: the library is never unloaded.
    unsafe { __cxa_at_quick_exit(on_quick_exit, std::ptr::null_mut()) };
}

/// Does what `_exit` does, after saving the results.
pub fn exit_at_once(status: c_int) -> ! {
    let _rescue = rescue(Fate::Exit(status), || job::abandon(Ending::ImmediateExit));
    Fate::Exit(status).meet()
}

/// Saves the results before `MPI_Abort`, which is often called from a handler.
pub fn before_mpi_abort(status: c_int) {
    rescue(Fate::Exit(status), || job::abandon(Ending::MpiAbort));
}

/// Keeps an ordinary exit from overtaking a signal that, without us, had ended the process by now.
pub(crate) fn yield_to_fatal_signal() {
    if session::is_measured_process() {
        while ![0, thread_id()].contains(&RESCUER.load(SeqCst)) {
            std::thread::sleep(Duration::from_millis(1));
        }
        handler::meet_deferred();
    }
}

/// While it lives, any other thread that meets an end waits, and the watchdog runs.
struct Rescue {
    watchdog: Option<Watchdog>,
    _signals: SignalsBlocked,
}

impl Drop for Rescue {
    fn drop(&mut self) {
        self.watchdog = None;
        RESCUER.store(0, SeqCst);
    }
}

/// Runs `save`, unless this is a child. `fate` is how the process ends if that fails to return.
fn rescue(fate: Fate, save: impl FnOnce()) -> Option<Rescue> {
    if !session::is_measured_process() {
        return None;
    }
    let patience = if is_inside() { SHORT_PATIENCE } else { PATIENCE };
    let (signals, _cancellation, _errno) =
        (SignalsBlocked::new(), CancellationOff::new(), Inside::enter());
    while let Err(rescuer) = RESCUER.compare_exchange(0, thread_id(), SeqCst, SeqCst) {
        if rescuer == thread_id() {
            watchdog::bite();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let rescue = Rescue { watchdog: Some(Watchdog::arm(fate, patience)), _signals: signals };
    let mut save = Some(save);
    thread::on_spare_stack(|| save.take().into_iter().for_each(|save| save()));
    // Without memory for a stack, this one must do.
    save.into_iter().for_each(|save| save());
    Some(rescue)
}
