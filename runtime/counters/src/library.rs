//! A shared library that is loaded for good.

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;

#[derive(Clone, Copy)]
pub struct Library(*mut c_void);

impl Library {
    /// All that the program has loaded.
    pub const PROGRAM: Self = Self(libc::RTLD_DEFAULT);

    /// The error is the loader's.
    pub fn open(name: impl AsRef<OsStr>) -> Result<Self, String> {
        let name = c_string(name);
        // SAFETY: the name is a C string, and the user has asked for the library's code to run.
        checked(unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW) }).map(Self)
    }

    /// # Safety
    /// `F` is the type of a pointer to that function.
    pub unsafe fn function<F: Copy>(self, name: &str) -> Result<F, String> {
        // SAFETY: the handle is never closed, and the type is the caller's contract.
        unsafe {
            let address = checked(libc::dlsym(self.0, c_string(name).as_ptr()))?;
            Ok(std::mem::transmute_copy(&address))
        }
    }
}

/// Takes the loader's error, which the program must not find.
fn checked(result: *mut c_void) -> Result<*mut c_void, String> {
    // SAFETY: `dlerror` gives a C string or null.
    if result.is_null() { Err(unsafe { text(libc::dlerror()) }) } else { Ok(result) }
}

/// Settings come from the environment, and so hold no zero byte.
pub fn c_string(text: impl AsRef<OsStr>) -> CString {
    CString::new(text.as_ref().as_bytes()).unwrap_or_default()
}

/// # Safety
/// `pointer` is null or a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller's contract.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    text.unwrap_or_default().to_string_lossy().into()
}
