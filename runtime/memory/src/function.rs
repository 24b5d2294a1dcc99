//! The rows of the table of functions in `memory.c`, and what their arguments mean.

use std::ffi::{CStr, c_char, c_int};

use scorep_core::regions::labelled;
use scorep_hooks::Hook;
use scorep_model::{Paradigm, RegionId, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[allow(dead_code, reason = "the values come from C")]
pub enum Action {
    /// `size`
    Size,
    /// `alignment, size`
    Aligned,
    /// `count, size`
    Array,
    /// `place for the address, alignment, size`, with a status as the result
    Into,
    /// Gives a string.
    Copy,
    /// `block, size`
    Resize,
    /// `block, count, size`
    ResizeArray,
    /// `block`
    Free,
}

#[repr(C)]
pub struct Function {
    hook: Hook,
    name: *const c_char,
    pub action: Action,
}

impl Function {
    #[inline]
    pub fn region(&self) -> Option<RegionId> {
        self.hook.region.get(|| {
            let role = match self.action {
                Action::Resize | Action::ResizeArray => Role::Reallocate,
                Action::Free => Role::Deallocate,
                _ => Role::Allocate,
            };
            // SAFETY: it is a string literal.
            let name = unsafe { CStr::from_ptr(self.name) };
            labelled(name.to_string_lossy(), "MEMORY", Paradigm::Memory, role)
        })
    }
}

impl Action {
    /// The address that the call gives up.
    pub fn old_block(self, [block, ..]: [usize; 3]) -> Option<usize> {
        (matches!(self, Self::Resize | Self::ResizeArray | Self::Free) && block != 0)
            .then_some(block)
    }

    /// Whether the old block lives on if there is no new one. A size of zero frees it.
    pub fn keeps_on_failure(self, [_, second, third]: [usize; 3]) -> bool {
        match self {
            Self::Resize => second != 0,
            Self::ResizeArray => second != 0 && third != 0,
            _ => false,
        }
    }

    /// The address and the size that was asked for, if the call has allocated.
    ///
    /// # Safety
    /// The function has given `result` for these arguments.
    pub unsafe fn new_block(
        self,
        [first, second, third]: [usize; 3],
        result: usize,
    ) -> Option<(usize, u64)> {
        let (address, bytes) = match self {
            Self::Free => return None,
            Self::Into if result as c_int != 0 => return None,
            // SAFETY: the function has written it.
            Self::Into => (unsafe { (first as *const usize).read() }, third),
            _ if result == 0 => return None,
            Self::Size => (result, first),
            Self::Aligned | Self::Resize => (result, second),
            Self::Array => (result, first.saturating_mul(second)),
            Self::ResizeArray => (result, second.saturating_mul(third)),
            // SAFETY: the result is a string.
            Self::Copy => (result, unsafe { libc::strlen(result as *const c_char) } + 1),
        };
        (address != 0).then_some((address, bytes as u64))
    }
}
