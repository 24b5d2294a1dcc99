//! Alternate signal stacks, whose addresses say nothing about how deep a frame is.

use std::ops::Range;

/// The calling thread's alternate stack; empty if it has none.
fn current() -> Range<usize> {
    let mut stack =
        libc::stack_t { ss_sp: std::ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
    // SAFETY: only reads the setting into a local, which cannot fail.
    unsafe { libc::sigaltstack(std::ptr::null(), &mut stack) };
    let base = stack.ss_sp as usize;
    if stack.ss_flags & libc::SS_DISABLE == 0 { base..base + stack.ss_size } else { 0..0 }
}

/// Whether the calling thread is running on its alternate stack.
pub fn is_in_use() -> bool {
    current().contains(&crate::arch::stack_pointer())
}

/// Gives the calling thread an alternate stack, unless it has one.
///
/// # Safety
/// The memory has no other use until [`take_back`].
pub unsafe fn lend(base: *mut libc::c_void, size: usize) {
    if current().is_empty() {
        let stack = libc::stack_t { ss_sp: base, ss_flags: 0, ss_size: size };
        // SAFETY: the caller's contract.
        unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    }
}

/// Undoes [`lend`]. False if the thread is running on that stack.
pub fn take_back(base: usize) -> bool {
    let none =
        libc::stack_t { ss_sp: std::ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
    // SAFETY: the pointer is to a local.
    current().start != base || unsafe { libc::sigaltstack(&none, std::ptr::null_mut()) } == 0
}

/// Whether the code at `later` is a handler on the alternate stack that interrupted `earlier`.
pub fn interrupted(earlier: usize, later: usize) -> bool {
    let stack = current();
    stack.contains(&later) && !stack.contains(&earlier)
}

/// Moves addresses on an alternate stack that lies above the thread's own below all others,
/// where a handler's frames belong.
#[derive(Default)]
pub struct SignalStack {
    /// What the kernel last told us.
    known: Range<usize>,
    /// Only the thread itself can ask, and once a batch is enough.
    may_ask: bool,
    /// The size of `known` once an event has shown it to lie above, else 0.
    shifted_size: usize,
}

impl SignalStack {
    pub fn begin_batch(&mut self, on_own_thread: bool) {
        self.may_ask = on_own_thread;
        if self.shifted_size != 0 {
            self.ask();
        }
    }

    /// Whether some depths differ from their addresses.
    #[inline(always)]
    pub fn is_shifted(&self) -> bool {
        self.shifted_size != 0
    }

    /// `innermost` is the depth of the innermost open frame.
    #[inline(always)]
    pub fn depth_of(&mut self, stack: usize, innermost: usize) -> usize {
        if stack > innermost {
            self.examine(stack, innermost);
        }
        let offset = stack.wrapping_sub(self.known.start);
        if offset < self.shifted_size { offset } else { stack }
    }

    #[cold]
    fn examine(&mut self, stack: usize, innermost: usize) {
        self.ask();
        if self.known.contains(&stack) && !self.known.contains(&innermost) {
            self.shifted_size = self.known.len();
        }
    }

    fn ask(&mut self) {
        if std::mem::take(&mut self.may_ask) {
            let stack = current();
            if stack != self.known {
                (self.known, self.shifted_size) = (stack, 0);
            }
        }
    }
}
