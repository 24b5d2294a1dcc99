//! Our signal handler: the program's action, with a rescue before the default one.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use libc::{SIG_DFL, SIG_IGN, siginfo_t, ucontext_t};
use scorep_model::Ending;

use super::watchdog::{Fate, Timer};
use super::{actions, rescue};
use crate::containment::{Inside, is_inside};
use crate::{arch, job, session};

type Handler = unsafe extern "C-unwind" fn(c_int, *mut siginfo_t, *mut ucontext_t);

/// A request that finds its thread inside the runtime comes again after this long, so many times.
const DEFERRAL: Duration = Duration::from_millis(1);
const MAX_DEFERRALS: u32 = 10_000;

static DEFERRED_SIGNAL: AtomicI32 = AtomicI32::new(0);

pub fn address() -> usize {
    on_signal as Handler as usize
}

/// The program's handler may leave by a jump or an exception, so nothing here needs dropping.
unsafe extern "C-unwind" fn on_signal(
    signal: c_int,
    info: *mut siginfo_t,
    context: *mut ucontext_t,
) {
    let (handler, flags) = actions::wish(signal);
    // SAFETY: the kernel passes both, as does a handler that heeds our `SA_SIGINFO`.
    let (cause, interrupted) = unsafe { (info.as_ref(), context.as_mut()) };
    let needs_stack = signal == libc::SIGSEGV && flags & libc::SA_ONSTACK == 0;
    if handler == SIG_IGN {
        return;
    }
    if handler == SIG_DFL || needs_stack && interrupted.as_deref().is_some_and(has_no_stack_left) {
        return take_default_action(signal, cause, interrupted);
    }
    if flags & libc::SA_RESETHAND != 0 {
        actions::update(signal, |action| Some(libc::sigaction { sa_sigaction: SIG_DFL, ..action }));
    }
    // SAFETY: the program gave this as a handler. One of a single argument ignores the others.
    unsafe { std::mem::transmute::<usize, Handler>(handler)(signal, info, context) };
    if signal == libc::SIGABRT && actions::wish(signal).0 == handler {
        // If this came from `abort`, libc now ends the process without a call that we could see.
        rescue(Fate::Signal(signal), || job::save(ending(signal)));
    }
}

fn ending(signal: c_int) -> Ending {
    Ending::Signal(actions::name(signal).unwrap_or_default().into())
}

/// Whether the kernel would have found no room for a handler's frame.
fn has_no_stack_left(interrupted: &ucontext_t) -> bool {
    const FRAME: usize = arch::SIGNAL_FRAME;
    const MASK_SIZE: usize = 8;
    let _errno = Inside::enter();
    [MASK_SIZE, FRAME].into_iter().any(|distance| {
        let address = arch::interrupted_stack(interrupted).wrapping_sub(distance);
        // Our own frames are there if the thread has no alternate stack, or was on it.
        let is_in_use =
            (arch::stack_pointer() - FRAME..arch::stack_pointer() + 16 * FRAME).contains(&address);
        // SAFETY: this stores the mask where the frame would have gone, or fails without a fault.
        !is_in_use
            && unsafe {
                libc::syscall(
                    libc::SYS_rt_sigprocmask,
                    libc::SIG_BLOCK,
                    0_usize,
                    address,
                    MASK_SIZE,
                )
            } != 0
    })
}

fn take_default_action(
    signal: c_int,
    cause: Option<&siginfo_t>,
    interrupted: Option<&mut ucontext_t>,
) {
    let is_request = !actions::is_fault(signal);
    // A later handler that we could not see has called us, as it would not have called `SIG_DFL`.
    if is_request && !actions::is_ours(signal) || is_request && is_inside() && defer(signal) {
        return;
    }
    let rescue = rescue(Fate::Signal(signal), || job::abandon(ending(signal)));
    let Some(interrupted) = interrupted else { Fate::Signal(signal).meet() };
    // The signal comes again once we have returned, so that a core dump shows the program's state.
    // A fault then recurs with its own address; if it does not, the watchdog is still running.
    let recurs = !is_request && cause.is_some_and(|cause| cause.si_code > 0) && rescue.is_some();
    // SAFETY: the action is valid, and the mask is the one that the kernel restores.
    unsafe {
        actions::__sigaction(signal, &actions::action(SIG_DFL, 0), std::ptr::null_mut());
        libc::sigdelset(&mut interrupted.uc_sigmask, signal);
        if !recurs {
            libc::raise(signal);
        }
    }
    if let Some(watchdog) = rescue.as_ref().and_then(|rescue| rescue.watchdog.as_ref()) {
        watchdog.restart(Duration::from_millis(100));
    }
    std::mem::forget(rescue);
}

/// Lets the thread get out of the runtime, where it may hold a lock. False if it will not.
fn defer(signal: c_int) -> bool {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    static TIMERS: [AtomicI32; 32] = [const { AtomicI32::new(-1) }; _];
    let _errno = Inside::enter();
    if !session::is_measured_process() || COUNT.fetch_add(1, SeqCst) >= MAX_DEFERRALS {
        return false;
    }
    let known = Some(TIMERS[signal as usize].load(SeqCst)).filter(|&id| id >= 0).map(Timer);
    let Some(timer) = known.or_else(|| Timer::new(signal)) else { return false };
    TIMERS[signal as usize].store(timer.0, SeqCst);
    DEFERRED_SIGNAL.store(signal, SeqCst);
    timer.start(DEFERRAL);
    true
}

pub fn meet_deferred() {
    let signal = DEFERRED_SIGNAL.load(SeqCst);
    if signal != 0 && actions::is_ours(signal) && actions::wish(signal).0 == SIG_DFL {
        let _rescue = rescue(Fate::Signal(signal), || job::abandon(ending(signal)));
        Fate::Signal(signal).meet();
    }
}
