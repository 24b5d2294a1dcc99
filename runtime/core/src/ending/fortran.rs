//! gfortran's `error stop` and its runtime's errors call plain `exit`. Only the stack tells.

use std::ffi::{c_int, c_void};

use scorep_loader::{Library, Place};

/// How the names of libgfortran's functions start that end the program over an error.
const ERROR_FUNCTIONS: [&str; 4] = [
    "_gfortran_error_stop",
    "_gfortran_runtime_error",
    "_gfortran_os_error",
    "_gfortran_generate_error",
];

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        state: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
}

/// Whether one of those functions has called the `exit` that this thread is in.
pub fn is_fortran_error() -> bool {
    unsafe extern "C" fn visit(frame: *mut c_void, is_found: *mut c_void) -> c_int {
        // SAFETY: the unwinder passes a frame and the flag below.
        let (site, is_found) = unsafe { (_Unwind_GetIP(frame), &mut *is_found.cast::<bool>()) };
        let name = Place::of(site.wrapping_sub(1)).and_then(|it| it.symbol).unwrap_or_default();
        *is_found = ERROR_FUNCTIONS.iter().any(|it| name.to_bytes().starts_with(it.as_bytes()));
        // Any reason but zero ends the walk.
        (*is_found).into()
    }
    let mut is_found = false;
    if Library::PROGRAM.address(c"_gfortran_error_stop_string").is_some() {
        // SAFETY: the flag outlives the walk.
        unsafe { _Unwind_Backtrace(visit, (&raw mut is_found).cast()) };
    }
    is_found
}
