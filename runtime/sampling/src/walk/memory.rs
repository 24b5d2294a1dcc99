//! Reads what may be a stack, without a fault.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::arch::RED_ZONE;

/// The smallest that any kernel uses, which is good for all.
const PAGE: usize = 4096;

/// The calling thread's stack, of which only the part in use need be mapped. Empty if unknown.
pub fn own_stack() -> Range<usize> {
    let (mut attributes, mut base, mut size) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the pointers are to locals, and the attributes are used only once they are filled.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut base, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    base as usize..base as usize + size
}

/// It serves one walk. The kernel vouches for each page outside the used part of the thread's stack,
/// such as those of a fiber, of a signal stack, or where a broken stack points.
pub struct Memory {
    used_stack: Range<usize>,
    readable_page: usize,
}

impl Memory {
    /// `deepest` is the lowest address of `stack` that is known to be mapped, and is kept up to date.
    pub fn new(stack: &Range<usize>, deepest: &mut usize, stack_pointer: usize) -> Self {
        // The main thread's stack may have no limit, and then other mappings come to lie in its range.
        const LARGEST_STEP: usize = 64 << 20;
        let low = stack_pointer.saturating_sub(RED_ZONE) & !(PAGE - 1);
        if stack.contains(&low)
            && low < *deepest
            && *deepest - low <= LARGEST_STEP
            && is_readable(low)
        {
            *deepest = low;
        }
        Self { used_stack: *deepest..stack.end, readable_page: 1 }
    }

    #[inline]
    pub fn word(&mut self, address: usize) -> Option<usize> {
        let is_safe = address.is_multiple_of(size_of::<usize>())
            && (self.used_stack.contains(&address) || self.check(address & !(PAGE - 1)));
        // SAFETY: the word is aligned, and so within a page that is mapped.
        is_safe.then(|| unsafe { (address as *const usize).read_volatile() })
    }

    #[cold]
    fn check(&mut self, page: usize) -> bool {
        let is_readable = page == self.readable_page || is_readable(page);
        if is_readable {
            self.readable_page = page;
        }
        is_readable
    }
}

/// Whether the eight bytes at `address` are.
pub fn is_readable(address: usize) -> bool {
    const NO_OPERATION: libc::c_int = -1;
    // SAFETY: the kernel reads a mask at the address, if it can, and then refuses the operation.
    // `errno` is this thread's own.
    address != 0
        && unsafe {
            let errno = libc::__errno_location();
            let saved = errno.read();
            libc::syscall(libc::SYS_rt_sigprocmask, NO_OPERATION, address, 0_usize, 8_usize);
            errno.replace(saved) == libc::EINVAL
        }
}
