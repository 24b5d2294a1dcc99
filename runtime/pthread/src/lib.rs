//! Records the program's calls of POSIX thread functions, before and after `pthread.c` in
//! `runtime/stubs/adapters/` passes them on.

mod function;
mod threads;

use std::ffi::c_int;
use std::mem::MaybeUninit;

use function::{Action, Function};
use scorep_core::functions::CallSite;
use scorep_core::{LockModel, Offspring, Thread};
use threads::Birth;

const MODEL: LockModel = LockModel::PTHREAD;

/// One call. It lies on its thread's stack.
#[repr(C)]
pub struct Call {
    function: &'static Function,
    /// What the real function gets.
    arguments: [usize; 4],
    /// The start routine that calls [`threads::scorep_pthread_begin`].
    start_thread: usize,
    notes: MaybeUninit<Notes>,
}

/// What the end of a call must know of its beginning.
enum Notes {
    None,
    Creating(std::sync::Arc<Birth>),
    Joining(Offspring),
    HasReleased,
}

const _: () = assert!(size_of::<Notes>() <= size_of::<[usize; 4]>());

#[unsafe(no_mangle)]
pub extern "C" fn scorep_pthread_start() {
    scorep_core::start();
    // A preloaded program has no object that would announce the executable.
    scorep_core::functions::note_loaded_objects();
    function::read_settings();
}

/// Tells whether [`scorep_pthread_leave`] must follow. If the thread is cancelled instead, the
/// region ends with the frames around it.
///
/// # Safety
/// `call` holds the arguments that POSIX demands for its function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_pthread_enter(call: &mut Call, site: CallSite) -> bool {
    let function = call.function;
    let thread = function.is_enabled().then(|| Thread::if_called_by_program(site)).flatten();
    let Some((thread, region)) = thread.and_then(|it| Some((it, function.region()?))) else {
        return false;
    };
    let [first, second, ..] = call.arguments;
    let notes = match function.action {
        // SAFETY: the caller's contract.
        Action::Create => unsafe { Birth::prepare(thread, call) }.map(Notes::Creating),
        Action::Join => threads::find(first).map(Notes::Joining),
        _ => None,
    };
    call.notes.write(notes.unwrap_or(Notes::None));
    thread.enter_call(region);
    match function.action {
        Action::Detach => threads::forget(first, None),
        Action::Unlock => drop(thread.lock_releasing(MODEL, first)),
        Action::Wait if thread.lock_releasing(MODEL, second) => {
            call.notes.write(Notes::HasReleased);
        }
        Action::Exit => thread.leave(region),
        _ => {}
    }
    true
}

/// # Safety
/// [`scorep_pthread_enter`] has asked for it, and the real function has given `result`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_pthread_leave(call: &mut Call, result: c_int) {
    let Some((thread, region)) = Thread::current().zip(call.function.region()) else { return };
    let [first, second, ..] = call.arguments;
    // SAFETY: `scorep_pthread_enter` wrote them, and this is the only read.
    match (call.function.action, unsafe { call.notes.assume_init_read() }) {
        // SAFETY: the caller's contract.
        (_, Notes::Creating(birth)) => unsafe { birth.conclude(thread, first, result == 0) },
        (_, Notes::Joining(offspring)) if result == 0 => {
            threads::forget(first, Some(offspring));
            offspring.joined_by(thread);
        }
        // Also after a time-out or a bad argument, the mutex is held.
        (_, Notes::HasReleased) if result != libc::ENOTRECOVERABLE => {
            thread.lock_acquired(MODEL, second);
        }
        (Action::Lock, _) if matches!(result, 0 | libc::EOWNERDEAD) => {
            thread.lock_acquired(MODEL, first);
        }
        (Action::Reset, _) if result == 0 => thread.forget_lock(first),
        _ => {}
    }
    thread.leave(region);
}
