//! Handlers for libgomp's entry points. Their arguments are those of GCC's `libgomp_g.h`.

mod constructs;
mod tasks;
mod teams;

use std::ffi::c_void;

/// A function that the compiler has outlined. It has the line of its directive, where the call
/// that hands it over often has a neighbour's.
type Body = unsafe extern "C-unwind" fn(*mut c_void);

/// The first two arguments of every function that runs a [`Body`].
#[derive(Clone, Copy)]
#[repr(C)]
struct Outlined {
    body: Body,
    data: *mut c_void,
}

impl Outlined {
    /// # Safety
    /// `call` is of such a function.
    unsafe fn of(call: &crate::entry::Call) -> Self {
        // SAFETY: the caller's contract.
        unsafe { call.arguments.as_ptr().cast::<Self>().read() }
    }

    fn address(self) -> usize {
        self.body as usize
    }
}
