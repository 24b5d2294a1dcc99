//! The rows of the table of functions in `pthread.c`.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use scorep_core::regions::{RegionCell, labelled};
use scorep_model::{Paradigm, RegionId, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[expect(dead_code, reason = "the values come from C")]
pub enum Action {
    Create,
    Join,
    Detach,
    Exit,
    Cancel,
    /// Makes or destroys a mutex.
    Reset,
    Lock,
    Unlock,
    /// Waits for a condition, without the mutex that is the second argument.
    Wait,
    /// Does anything else to a condition variable.
    Condition,
}

/// The leading fields of `struct function`.
#[repr(C)]
pub struct Function {
    name: *const c_char,
    pub action: Action,
    region: RegionCell,
}

/// Set once, at the start. Each call reads one of them once, so it is recorded whole or not at all.
static RECORDS_THREADS: AtomicBool = AtomicBool::new(false);
static RECORDS_LOCKS: AtomicBool = AtomicBool::new(false);

pub fn read_settings() {
    if let Some(settings) = scorep_core::settings() {
        RECORDS_THREADS.store(settings.pthread_enable.contains("threads"), Relaxed);
        RECORDS_LOCKS.store(settings.pthread_enable.contains("locks"), Relaxed);
    }
}

impl Function {
    #[inline]
    pub fn is_enabled(&self) -> bool {
        use Action::{Cancel, Create, Detach, Exit, Join};
        let is_on_thread = matches!(self.action, Create | Join | Detach | Exit | Cancel);
        if is_on_thread { &RECORDS_THREADS } else { &RECORDS_LOCKS }.load(Relaxed)
    }

    #[inline]
    pub fn region(&self) -> Option<RegionId> {
        self.region.get(|| {
            let role = match self.action {
                Action::Create => Role::ThreadCreate,
                Action::Join => Role::ThreadWait,
                _ => Role::Wrapper,
            };
            // SAFETY: it is a string literal.
            let name = unsafe { CStr::from_ptr(self.name) };
            labelled(name.to_string_lossy(), "PTHREAD", Paradigm::Pthread, role)
        })
    }
}
