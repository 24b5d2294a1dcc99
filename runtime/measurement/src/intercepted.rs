//! The C library's functions by which a program could end, or drop code, without our seeing it.

use std::ffi::c_int;

use libc::{SA_NODEFER, SA_RESETHAND, SA_RESTART, SIG_ERR, sighandler_t};
use scorep_core::ending;
use scorep_loader::Library;

unsafe extern "C" {
    // glibc's other names for the two forms of `signal`.
    fn ssignal(number: c_int, handler: sighandler_t) -> sighandler_t;
    fn sysv_signal(number: c_int, handler: sighandler_t) -> sighandler_t;
}

#[unsafe(no_mangle)]
extern "C" fn _exit(status: c_int) -> ! {
    ending::exit_at_once(status)
}

#[unsafe(no_mangle)]
extern "C" fn _Exit(status: c_int) -> ! {
    ending::exit_at_once(status)
}

/// The first process ends in there, by a call of `_exit` that libc binds to itself.
#[unsafe(no_mangle)]
extern "C" fn daemon(keeps_directory: c_int, keeps_files: c_int) -> c_int {
    type Daemon = extern "C" fn(c_int, c_int) -> c_int;
    scorep_core::finish_process();
    // SAFETY: that is the function's type.
    let real = unsafe { Library::NEXT.function::<Daemon>(c"daemon") };
    real.map_or(-1, |real| real(keeps_directory, keeps_files))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dlclose(handle: *mut std::ffi::c_void) -> c_int {
    // SAFETY: the caller's contract is the same.
    unsafe { scorep_sampling::dlclose(handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigaction(
    number: c_int,
    new: *const libc::sigaction,
    old: *mut libc::sigaction,
) -> c_int {
    // SAFETY: the caller's contract is the same.
    unsafe { ending::sigaction(number, new, old) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn signal(number: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the caller's contract is the same.
    unsafe { set_handler(number, handler, SA_RESTART, ssignal) }
}

/// What `signal` means to code that is compiled for strict ISO C.
#[unsafe(no_mangle)]
unsafe extern "C" fn __sysv_signal(number: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the caller's contract is the same.
    unsafe { set_handler(number, handler, SA_RESETHAND | SA_NODEFER, sysv_signal) }
}

/// # Safety
/// As for `real`, which installs a handler with these `flags`.
unsafe fn set_handler(
    number: c_int,
    handler: sighandler_t,
    flags: c_int,
    real: unsafe extern "C" fn(c_int, sighandler_t) -> sighandler_t,
) -> sighandler_t {
    // SAFETY: the caller's contract. Zeros are a valid action, and the pointers are to locals.
    unsafe {
        if !ending::is_watched(number) || handler == SIG_ERR {
            return real(number, handler);
        }
        let mut old: libc::sigaction = std::mem::zeroed();
        let mut new = libc::sigaction { sa_sigaction: handler, sa_flags: flags, ..old };
        if flags & SA_NODEFER == 0 {
            libc::sigaddset(&mut new.sa_mask, number);
        }
        ending::sigaction(number, &new, &mut old);
        old.sa_sigaction
    }
}
