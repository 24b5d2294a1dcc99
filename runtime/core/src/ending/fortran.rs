//! gfortran's `error stop` and its runtime's errors call plain `exit`. Only the stack tells.

use std::ffi::{CStr, c_int, c_void};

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
        // SAFETY: the unwinder passes a frame and the flag below. A name is a string of the loader's.
        unsafe {
            let mut symbol: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(_Unwind_GetIP(frame).wrapping_sub(1) as *const c_void, &mut symbol);
            let name = (!symbol.dli_sname.is_null()).then(|| CStr::from_ptr(symbol.dli_sname));
            let name = name.unwrap_or_default().to_bytes();
            *is_found.cast::<bool>() =
                ERROR_FUNCTIONS.iter().any(|it| name.starts_with(it.as_bytes()));
            // Any reason but zero ends the walk.
            (*is_found.cast::<bool>()).into()
        }
    }
    let mut is_found = false;
    // SAFETY: the name is a C string, and the flag outlives the walk.
    unsafe {
        if !libc::dlsym(libc::RTLD_DEFAULT, c"_gfortran_error_stop_string".as_ptr()).is_null() {
            _Unwind_Backtrace(visit, (&raw mut is_found).cast());
        }
    }
    is_found
}
