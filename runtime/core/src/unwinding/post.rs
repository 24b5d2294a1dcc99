//! The thread's side: walking its stack into its ring.

use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize, compiler_fence};

use super::ring::{Header, Ring};
use super::{SAMPLE_SIGNAL, UNWINDER, Walk, Walker, objects};
use crate::containment::{Inside, is_inside, on_stack};
use crate::location::signal_stack;
use crate::log::{self, Log, layout::DISABLED};
use crate::{Thread, arch, clock, session};

/// The recorder owns it for as long as the thread's log points at it.
pub(crate) struct Post {
    pub ring: Ring,
    /// A sample found the ring full.
    pub has_lost: AtomicBool,
    /// The stack pointer of the walk in progress, else 0.
    busy: AtomicUsize,
    walker: UnsafeCell<Box<dyn Walker>>,
    /// The thread's CPU time at its last sample.
    sampled_until: Cell<u64>,
}

// SAFETY: other threads use only the ring and the atomics.
unsafe impl Sync for Post {}

impl Post {
    /// For the calling thread.
    pub fn new() -> Option<Self> {
        Some(Self {
            walker: UnsafeCell::new(UNWINDER.get()?.attach()),
            ring: Ring::new()?,
            has_lost: false.into(),
            busy: 0.into(),
            sampled_until: cpu_nanoseconds().into(),
        })
    }

    /// `None` if the ring is full. Only the own thread may call it, while no walk is in progress.
    fn write(&self, from: Option<&libc::ucontext_t>, weight: Option<u64>) -> Option<Walk> {
        self.busy.store(arch::stack_pointer(), Relaxed);
        compiler_fence(SeqCst);
        let walk = self.ring.writer().map(|mut stack| {
            // SAFETY: `busy` keeps this thread's handlers out, and no other thread comes here.
            let walk = unsafe { &mut *self.walker.get() }.walk(from, &mut stack);
            stack.publish(Header { time: clock::now(), weight, is_complete: walk.is_complete });
            walk
        });
        compiler_fence(SeqCst);
        self.busy.store(0, Relaxed);
        walk
    }
}

fn cpu_nanoseconds() -> u64 {
    clock::nanoseconds(libc::CLOCK_THREAD_CPUTIME_ID)
}

impl Log {
    fn post(&self) -> Option<&Post> {
        // SAFETY: the recorder keeps the post until it unmaps this log.
        unsafe { self.post.get().as_ref() }
    }
}

/// For the handler of [`SAMPLE_SIGNAL`], which must run with all signals blocked. It takes no lock
/// and allocates nothing.
pub fn take_sample(interrupted: &libc::ucontext_t) {
    let log = log::current();
    if log <= DISABLED || !session::is_running() {
        return;
    }
    // SAFETY: the word holds this thread's log, which stays mapped while it does.
    let log = unsafe { &*(log as *const Log) };
    let Some(post) = log.post() else { return };
    let is_our_work = is_inside() || post.busy.load(Relaxed) != 0;
    let _errno = Inside::enter();
    let now = cpu_nanoseconds();
    let sample = || match post.write(Some(interrupted), Some(now - post.sampled_until.get())) {
        Some(_) => post.sampled_until.set(now),
        None => post.has_lost.store(true, Relaxed),
    };
    if is_our_work {
        post.sampled_until.set(now);
    } else {
        // SAFETY: a thread that uses its private stack is muted, and no signal can start that now.
        unsafe { on_stack(log.private_stack_top(), sample) };
    }
}

impl Thread {
    /// With unwinding on, makes the callers that are on the stack now those of the next event.
    #[inline(always)]
    pub fn note_callers(self) {
        if super::is_on() {
            self.unwind();
        }
    }

    #[cold]
    #[inline(never)]
    fn unwind(self) {
        let Some(post) = self.log().post() else { return };
        // A walk from further down the stack was abandoned by a jump out of a handler.
        if is_inside() || post.busy.load(Relaxed) > arch::stack_pointer() {
            return;
        }
        if post.ring.is_half_full() {
            self.work_off(None);
        }
        if post.write(None, None).is_some_and(|walk| walk.met_new_code) {
            objects::refresh();
        }
    }
}

/// Holds samples back while we go from the alternate stack to one of our own, or the kernel would
/// take the former for free. At other times they get through, since their queue has a limit.
pub(crate) struct SamplesHeld(());

impl SamplesHeld {
    pub fn if_needed() -> Option<Self> {
        let is_needed = super::generator().is_some() && signal_stack::is_in_use();
        (is_needed && !Self::change(libc::SIG_BLOCK)).then(|| Self(()))
    }

    /// Tells whether the signal was blocked. glibc's functions would ignore it.
    fn change(how: libc::c_int) -> bool {
        let (signal, mut previous) = (1_u64 << (SAMPLE_SIGNAL - 1), 0_u64);
        // SAFETY: the pointers are to locals of the given size.
        unsafe {
            libc::syscall(libc::SYS_rt_sigprocmask, how, &signal, &raw mut previous, 8_usize)
        };
        previous & signal != 0
    }
}

impl Drop for SamplesHeld {
    fn drop(&mut self) {
        Self::change(libc::SIG_UNBLOCK);
    }
}
