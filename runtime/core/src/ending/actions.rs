//! Puts our handler where a signal would end the process, and hides that from the program.
//!
//! It stands in for `SIG_DFL`. It stands before a handler of the program only where the kernel or
//! libc would go on to the default action behind our back. All other handlers are left alone.

use std::ffi::c_int;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};

use libc::{SA_NODEFER, SA_ONSTACK, SA_RESETHAND, SA_RESTART, SA_SIGINFO, SIG_DFL, SIG_IGN};
use scorep_loader::Library;

use super::handler;
use crate::containment::SignalsBlocked;
use crate::session;

/// Those that come from the code that is running.
const FAULTS: [(c_int, &str); 5] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGABRT, "SIGABRT"),
];
/// Those by which users and schedulers end a job.
const REQUESTS: [(c_int, &str); 7] = [
    (libc::SIGTERM, "SIGTERM"),
    (libc::SIGINT, "SIGINT"),
    (libc::SIGXCPU, "SIGXCPU"),
    (libc::SIGHUP, "SIGHUP"),
    (libc::SIGQUIT, "SIGQUIT"),
    (libc::SIGUSR1, "SIGUSR1"),
    (libc::SIGUSR2, "SIGUSR2"),
];

/// By signal: the handler and the flags that the program set, while ours stand in the kernel.
static WISHES: [(AtomicUsize, AtomicI32); 32] =
    [const { (AtomicUsize::new(SIG_DFL), AtomicI32::new(0)) }; _];
static IS_WATCHING: AtomicBool = AtomicBool::new(false);
static IS_LOCKED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    /// glibc's other name for `sigaction`, which we do not intercept.
    pub(super) fn __sigaction(
        signal: c_int,
        new: *const libc::sigaction,
        old: *mut libc::sigaction,
    ) -> c_int;
}

pub(super) fn name(signal: c_int) -> Option<&'static str> {
    FAULTS.iter().chain(&REQUESTS).find(|row| row.0 == signal).map(|row| row.1)
}

pub(super) fn is_fault(signal: c_int) -> bool {
    FAULTS.iter().any(|row| row.0 == signal)
}

pub fn is_watched(signal: c_int) -> bool {
    IS_WATCHING.load(SeqCst) && name(signal).is_some()
}

pub(super) fn action(handler: usize, flags: c_int) -> libc::sigaction {
    // SAFETY: zeros are a valid action with an empty mask.
    libc::sigaction { sa_sigaction: handler, sa_flags: flags, ..unsafe { std::mem::zeroed() } }
}

pub(super) fn watch() {
    IS_WATCHING.store(true, SeqCst);
    let requests = if python_would_see_us() { &[][..] } else { &REQUESTS };
    for &(signal, _) in FAULTS.iter().chain(requests) {
        update(signal, Some);
    }
}

/// Python notes every action when it starts. If it finds a handler, it raises no
/// `KeyboardInterrupt`, and gives scripts a previous handler that they cannot restore. We cannot
/// hide where libc comes before us, as when only a library that the program needs is instrumented.
fn python_would_see_us() -> bool {
    let program = Library::PROGRAM;
    // SAFETY: that is the function's type, and it may be called at any time.
    let is_started = unsafe { program.function::<extern "C" fn() -> c_int>(c"Py_IsInitialized") };
    is_started.is_ok_and(|is_started| {
        program.address(c"sigaction") == program.address(c"__sigaction") && is_started() == 0
    })
}

/// The program's handler and flags.
pub(super) fn wish(signal: c_int) -> (usize, c_int) {
    let (handler, flags) = &WISHES[signal as usize];
    (handler.load(SeqCst), flags.load(SeqCst))
}

fn in_kernel(signal: c_int) -> libc::sigaction {
    let mut current = action(SIG_DFL, 0);
    // SAFETY: the pointer is to a local.
    unsafe { __sigaction(signal, null(), &mut current) };
    current
}

pub(super) fn is_ours(signal: c_int) -> bool {
    in_kernel(signal).sa_sigaction == handler::address()
}

/// Does what libc's function does, as far as the program can tell.
///
/// # Safety
/// As for that function.
pub unsafe fn sigaction(
    signal: c_int,
    new: *const libc::sigaction,
    old: *mut libc::sigaction,
) -> c_int {
    // SAFETY: the caller's contract. A bad pointer faults here, outside the lock.
    unsafe {
        if !is_watched(signal) {
            return __sigaction(signal, new, old);
        }
        let new = new.as_ref().copied();
        let previous = update(signal, |_| new);
        old.as_mut().into_iter().for_each(|old| *old = previous);
    }
    0
}

/// Gives the action that the program had, and sets the one that `change` makes of it.
pub(super) fn update(
    signal: c_int,
    change: impl FnOnce(libc::sigaction) -> Option<libc::sigaction>,
) -> libc::sigaction {
    // A child may share our memory, or have a copy of the lock as another thread held it.
    let is_measured = session::is_measured_process();
    let _signals = SignalsBlocked::new();
    while is_measured && IS_LOCKED.swap(true, SeqCst) {
        std::thread::yield_now();
    }
    let mut previous = in_kernel(signal);
    if previous.sa_sigaction == handler::address() {
        (previous.sa_sigaction, previous.sa_flags) = wish(signal);
    }
    if let Some(mut new) = change(previous) {
        if let Some(flags) = flags_of_stand_in(signal, &new).filter(|_| is_measured) {
            WISHES[signal as usize].0.store(new.sa_sigaction, SeqCst);
            WISHES[signal as usize].1.store(new.sa_flags, SeqCst);
            (new.sa_sigaction, new.sa_flags) = (handler::address(), flags | SA_SIGINFO);
        }
        // SAFETY: the action is the program's, or ours in its place.
        unsafe { __sigaction(signal, &new, null_mut()) };
    }
    if is_measured {
        IS_LOCKED.store(false, SeqCst);
    }
    previous
}

/// `None` if the program's action needs none.
fn flags_of_stand_in(signal: c_int, wished: &libc::sigaction) -> Option<c_int> {
    let flags = wished.sa_flags & !SA_RESETHAND;
    match wished.sa_sigaction {
        SIG_IGN => None,
        // Whoever found our handler past `sigaction` is putting it back.
        ours if ours == handler::address() => None,
        // The first process of a container outlives any request that it has no handler for.
        SIG_DFL if std::process::id() == 1 && !is_fault(signal) => None,
        SIG_DFL => Some(flags & !SA_NODEFER | SA_ONSTACK | SA_RESTART),
        // Such a handler cannot run once the stack has overflowed.
        _ if signal == libc::SIGSEGV && flags & SA_ONSTACK == 0 => Some(flags | SA_ONSTACK),
        _ => (signal == libc::SIGABRT || flags != wished.sa_flags).then_some(flags),
    }
}
