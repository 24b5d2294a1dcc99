//! The handler of the sampling signal, which we share with glibc.
//!
//! With any other signal, a program that blocks all signals would get no samples, and one that waits
//! for all or handles all would get ours. glibc uses this one to apply `setuid` to every thread, and
//! sends it by `tgkill`, which tells the two uses apart. Its `sigaction` refuses the signal.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use libc::{siginfo_t, ucontext_t};
use scorep_core::unwinding::{SAMPLE_SIGNAL, take_sample};

type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

static GLIBC_HANDLER: AtomicUsize = AtomicUsize::new(0);

/// The kernel's `struct sigaction`.
#[derive(Default)]
#[repr(C)]
struct Action {
    handler: usize,
    flags: u64,
    restorer: usize,
    mask: u64,
}

/// Installs the handler at the first call. That must follow the process's first `pthread_create`,
/// at which glibc installs its own.
pub fn is_handled() -> bool {
    static IS_HANDLED: OnceLock<bool> = OnceLock::new();
    *IS_HANDLED.get_or_init(|| {
        let is_installed = install();
        if !is_installed {
            scorep_core::remark("there are no samples, as their signal could not be handled", None);
        }
        is_installed
    })
}

fn install() -> bool {
    let exchange = |new: *const Action, old: *mut Action| {
        // SAFETY: both are null or point to the local below.
        unsafe {
            libc::syscall(libc::SYS_rt_sigaction, SAMPLE_SIGNAL, new, old, size_of::<u64>()) == 0
        }
    };
    let mut action = Action::default();
    if !exchange(std::ptr::null(), &mut action) || action.handler <= libc::SIG_IGN {
        return false;
    }
    GLIBC_HANDLER.store(action.handler, SeqCst);
    action.handler = on_signal as Handler as usize;
    action.flags |= (libc::SA_SIGINFO | libc::SA_RESTART | libc::SA_ONSTACK) as u64;
    action.mask = u64::MAX;
    exchange(&action, std::ptr::null_mut())
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes both, and `install` has stored a handler of this type.
    unsafe {
        if (*info).si_code == libc::SI_TKILL {
            std::mem::transmute::<usize, Handler>(GLIBC_HANDLER.load(SeqCst))(
                signal, info, context,
            );
        } else {
            take_sample(&*context.cast::<ucontext_t>());
        }
    }
}
