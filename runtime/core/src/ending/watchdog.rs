//! Ends the process as it was about to end, if saving its results takes too long.

use std::ffi::c_int;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use super::actions::{__sigaction, action};

#[derive(Clone, Copy)]
pub enum Fate {
    Signal(c_int),
    Exit(c_int),
}

static FATE_IS_SIGNAL: AtomicBool = AtomicBool::new(false);
static FATE_NUMBER: AtomicI32 = AtomicI32::new(0);

impl Fate {
    pub fn meet(self) -> ! {
        let status = match self {
            Self::Exit(status) => status,
            Self::Signal(signal) => {
                // SAFETY: the default action is valid.
                unsafe {
                    __sigaction(signal, &action(libc::SIG_DFL, 0), null_mut());
                    unblock(signal);
                    libc::raise(signal);
                }
                // The first process of a container is still here.
                128 + signal
            }
        };
        loop {
            // SAFETY: no preconditions.
            unsafe { libc::syscall(libc::SYS_exit_group, status) };
        }
    }
}

fn unblock(signal: c_int) {
    let mut set = action(0, 0).sa_mask;
    // SAFETY: the pointers are to a local.
    unsafe {
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, null_mut());
    }
}

/// The kernel's id of a timer. Older glibc's own functions call `malloc`.
pub struct Timer(pub c_int);

impl Timer {
    pub fn new(signal: c_int) -> Option<Self> {
        let mut id: c_int = 0;
        // SAFETY: zeros are a valid event, and the pointers are to locals.
        let outcome = unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, signal);
            libc::syscall(
                libc::SYS_timer_create,
                libc::CLOCK_MONOTONIC,
                &raw mut event,
                &raw mut id,
            )
        };
        (outcome == 0).then_some(Self(id))
    }

    pub fn start(&self, wait: Duration) {
        let once = libc::itimerspec {
            it_interval: libc::timespec { tv_sec: 0, tv_nsec: 0 },
            it_value: libc::timespec {
                tv_sec: wait.as_secs() as _,
                tv_nsec: wait.subsec_nanos().into(),
            },
        };
        // SAFETY: the pointer is to a local.
        unsafe { libc::syscall(libc::SYS_timer_settime, self.0, 0, &raw const once, 0_usize) };
    }
}

/// Borrows a real-time signal while it lives. Only one exists at a time.
pub struct Watchdog {
    timer: Option<Timer>,
    programs_action: libc::sigaction,
}

/// Valgrind keeps the very last one for itself.
fn signal() -> c_int {
    libc::SIGRTMAX() - 1
}

/// Meets the fate that the watchdog was armed with.
pub fn bite() -> ! {
    let number = FATE_NUMBER.load(SeqCst);
    if FATE_IS_SIGNAL.load(SeqCst) { Fate::Signal(number) } else { Fate::Exit(number) }.meet()
}

impl Watchdog {
    /// Unblocks the signal on this thread, whose mask the caller must restore.
    pub fn arm(fate: Fate, patience: Duration) -> Self {
        extern "C" fn on_expiry(_: c_int) {
            bite();
        }
        let (Fate::Signal(number) | Fate::Exit(number)) = fate;
        FATE_NUMBER.store(number, SeqCst);
        FATE_IS_SIGNAL.store(matches!(fate, Fate::Signal(_)), SeqCst);
        let ours = action(on_expiry as extern "C" fn(c_int) as usize, 0);
        let mut watchdog = Self { timer: Timer::new(signal()), programs_action: ours };
        // SAFETY: the pointers are to locals, and the handler only makes system calls.
        unsafe { __sigaction(signal(), &ours, &mut watchdog.programs_action) };
        unblock(signal());
        watchdog.restart(patience);
        watchdog
    }

    pub fn restart(&self, patience: Duration) {
        self.timer.iter().for_each(|timer| timer.start(patience));
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // SAFETY: the timer is ours, and the action is the one that `arm` found.
        unsafe {
            if let Some(Timer(id)) = self.timer {
                libc::syscall(libc::SYS_timer_delete, id);
            }
            __sigaction(signal(), &self.programs_action, null_mut());
        }
    }
}
