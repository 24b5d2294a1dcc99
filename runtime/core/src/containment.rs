//! Keeps what the runtime does from showing in the program.

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arch::{self, FloatEnvironment};

/// The thread word that counts the [`Inside`] guards alive.
const NESTING: usize = 1;

/// Runs `work` with the program's `errno` and floating-point state put aside. Gives `None` if it
/// panicked, which the panic hook has then reported.
#[inline]
pub fn contain<R>(work: impl FnOnce() -> R) -> Option<R> {
    let _inside = Inside::enter();
    let _float_environment = FloatEnvironment::set_aside();
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Like [`contain`], on another stack.
///
/// # Safety
/// `top` is the 16-byte aligned end of unused memory that is large enough for `work`.
pub unsafe fn contain_on_stack(top: usize, work: impl FnOnce()) {
    let _samples = crate::unwinding::SamplesHeld::if_needed();
    // SAFETY: the caller's contract.
    unsafe { on_stack(top, work) }
}

/// # Safety
/// As for [`contain_on_stack`], and no sample may come meanwhile.
pub unsafe fn on_stack<F: FnOnce()>(top: usize, work: F) {
    unsafe extern "C" fn run<F: FnOnce()>(work: *mut u8) {
        // SAFETY: the argument is the `Option` below, which outlives the call.
        if let Some(work) = unsafe { (*work.cast::<Option<F>>()).take() } {
            contain(work);
        }
    }
    let mut work = Some(work);
    // SAFETY: the caller's contract.
    unsafe { arch::call_on_stack((&raw mut work).cast(), run::<F>, top) };
}

/// Whether this thread may hold one of our locks. A signal handler must then take none.
#[inline]
pub fn is_inside() -> bool {
    arch::thread_word::<NESTING>() != 0
}

/// Marks the thread as inside the runtime, and restores `errno` when dropped.
pub struct Inside {
    errno: *mut libc::c_int,
    saved_errno: libc::c_int,
    outer_nesting: usize,
}

impl Inside {
    #[inline]
    pub fn enter() -> Self {
        let outer_nesting = arch::thread_word::<NESTING>();
        arch::set_thread_word::<NESTING>(outer_nesting + 1);
        // SAFETY: libc gives this thread's own `errno`.
        let (errno, saved_errno) = unsafe {
            let errno = libc::__errno_location();
            (errno, *errno)
        };
        Self { errno, saved_errno, outer_nesting }
    }
}

impl Drop for Inside {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the guard is not `Send`, so this is still the thread that owns the pointer.
        unsafe { *self.errno = self.saved_errno };
        arch::set_thread_word::<NESTING>(self.outer_nesting);
    }
}

/// Holds signals back, so that no handler sees a batch half done or jumps out of it. Faults still
/// get through: a blocked one would end the process with no results.
pub struct SignalsBlocked(libc::sigset_t);

impl SignalsBlocked {
    #[expect(clippy::new_without_default, reason = "making a guard has an effect")]
    pub fn new() -> Self {
        let (mut all, mut previous) = (MaybeUninit::uninit(), MaybeUninit::zeroed());
        // SAFETY: `sigfillset` initialises the one set, and zeros are a valid other.
        unsafe {
            libc::sigfillset(all.as_mut_ptr());
            libc::sigdelset(all.as_mut_ptr(), libc::SIGSEGV);
            libc::sigdelset(all.as_mut_ptr(), libc::SIGBUS);
            libc::pthread_sigmask(libc::SIG_BLOCK, all.as_ptr(), previous.as_mut_ptr());
            Self(previous.assume_init())
        }
    }
}

impl Drop for SignalsBlocked {
    fn drop(&mut self) {
        restore_mask(&self.0);
    }
}

/// glibc's function would also let through the samples that are held back.
fn restore_mask(mask: &libc::sigset_t) {
    // SAFETY: the kernel reads the first 8 bytes of the set.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, libc::SIG_SETMASK, mask, 0_usize, 8_usize) };
}

/// Makes our writes to a closed pipe, or past `ulimit -f`, fail instead of killing the program.
pub struct WriteSignalsOff {
    previous_mask: libc::sigset_t,
    /// Those of the two signals that were not already waiting for the program.
    ours: libc::sigset_t,
    _cancellation: CancellationOff,
}

impl WriteSignalsOff {
    #[expect(clippy::new_without_default, reason = "making a guard has an effect")]
    pub fn new() -> Self {
        // SAFETY: zeros are an empty set, and all pointers are to locals.
        unsafe {
            let [mut ours, mut pending, mut previous_mask] = std::mem::zeroed();
            libc::sigpending(&mut pending);
            for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
                if libc::sigismember(&pending, signal) == 0 {
                    libc::sigaddset(&mut ours, signal);
                }
            }
            libc::pthread_sigmask(libc::SIG_BLOCK, &ours, &mut previous_mask);
            Self { previous_mask, ours, _cancellation: CancellationOff::new() }
        }
    }
}

impl Drop for WriteSignalsOff {
    fn drop(&mut self) {
        let at_once = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointers are to our own values.
        while unsafe { libc::sigtimedwait(&self.ours, std::ptr::null_mut(), &at_once) } > 0 {}
        restore_mask(&self.previous_mask);
    }
}

/// Lifts the soft limit on file descriptors for a while, if the program has used them all up.
pub struct SpareDescriptors(libc::rlimit);

impl SpareDescriptors {
    pub fn if_needed() -> Option<Self> {
        std::fs::File::open("/").err().filter(|it| it.raw_os_error() == Some(libc::EMFILE))?;
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointers are to locals.
        let is_lifted = unsafe {
            libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0
                && limit.rlim_cur < limit.rlim_max
                && libc::setrlimit(
                    libc::RLIMIT_NOFILE,
                    &libc::rlimit { rlim_cur: limit.rlim_max, ..limit },
                ) == 0
        };
        is_lifted.then(|| Self(limit))
    }
}

impl Drop for SpareDescriptors {
    fn drop(&mut self) {
        // SAFETY: the pointer is to our own field.
        unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &self.0) };
    }
}

/// Optimised comparisons of enums read unused bytes, which Valgrind would report as the program's
/// faults.
pub struct ValgrindSilent(());

impl ValgrindSilent {
    pub fn new() -> Self {
        arch::set_valgrind_silent(true);
        Self(())
    }
}

impl Drop for ValgrindSilent {
    fn drop(&mut self) {
        arch::set_valgrind_silent(false);
    }
}

/// Keeps a pending `pthread_cancel` from taking effect at one of our file operations.
pub struct CancellationOff(libc::c_int);

unsafe extern "C" {
    fn pthread_setcancelstate(state: libc::c_int, previous: *mut libc::c_int) -> libc::c_int;
}

impl CancellationOff {
    pub fn new() -> Self {
        const PTHREAD_CANCEL_DISABLE: libc::c_int = 1;
        let mut previous = 0;
        // SAFETY: the pointer is to a local.
        unsafe { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &mut previous) };
        Self(previous)
    }
}

impl Drop for CancellationOff {
    fn drop(&mut self) {
        // SAFETY: the pointer is to our own field.
        unsafe { pthread_setcancelstate(self.0, &mut self.0) };
    }
}
