//! From a name to an address, and back.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;

/// Where symbols are looked for. A library stays loaded, since it may have started threads.
#[derive(Clone, Copy)]
pub struct Library(*mut c_void);

impl Library {
    /// All that the program has loaded into the global scope.
    pub const PROGRAM: Self = Self(libc::RTLD_DEFAULT);
    /// What comes after the runtime there.
    pub const NEXT: Self = Self(libc::RTLD_NEXT);

    /// Runs the library's constructors. The flags are those of `dlopen`, and the error is its text.
    pub fn open(file: impl AsRef<OsStr>, flags: c_int) -> Result<Self, String> {
        let file = CString::new(file.as_ref().as_bytes()).map_err(|cause| cause.to_string())?;
        // SAFETY: the name is a C string.
        explained(unsafe { libc::dlopen(file.as_ptr(), flags) }).map(Self)
    }

    /// `None` unless the process has it already.
    pub fn loaded(file: &CStr) -> Option<Self> {
        // SAFETY: the name is a C string, and `RTLD_NOLOAD` runs no code.
        let handle = unsafe { libc::dlopen(file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        found(handle).map(|_| Self(handle))
    }

    /// Like [`Self::loaded`] and then [`Self::address`], but a library without the symbol can still
    /// be unloaded.
    pub fn address_in(file: &CStr, name: &CStr) -> Option<usize> {
        let library = Self::loaded(file)?;
        let address = library.address(name);
        if address.is_none() {
            // SAFETY: this gives back the reference taken above, of which there is no copy.
            unsafe { libc::dlclose(library.0) };
        }
        address
    }

    pub fn address(self, name: &CStr) -> Option<usize> {
        found(self.look_up(name))
    }

    pub fn address_of_version(self, name: &CStr, version: &CStr) -> Option<usize> {
        // SAFETY: the handle is open, and both are C strings.
        found(unsafe { libc::dlvsym(self.0, name.as_ptr(), version.as_ptr()) })
    }

    /// The error is the loader's text.
    ///
    /// # Safety
    /// `F` is the type of a pointer to that function.
    pub unsafe fn function<F: Copy>(self, name: &CStr) -> Result<F, String> {
        const { assert!(size_of::<F>() == size_of::<usize>()) };
        let address = explained(self.look_up(name))?;
        // SAFETY: the caller's contract.
        Ok(unsafe { std::mem::transmute_copy(&address) })
    }

    fn look_up(self, name: &CStr) -> *mut c_void {
        // SAFETY: the handle is open, and the name is a C string.
        unsafe { libc::dlsym(self.0, name.as_ptr()) }
    }
}

/// Takes what a look-up has just given, and its error if it failed.
pub fn found(result: *mut c_void) -> Option<usize> {
    if result.is_null() {
        // SAFETY: no preconditions.
        unsafe { libc::dlerror() };
    }
    (!result.is_null()).then_some(result as usize)
}

fn explained(result: *mut c_void) -> Result<*mut c_void, String> {
    if !result.is_null() {
        return Ok(result);
    }
    // SAFETY: `dlerror` gives null, or a C string that lasts until this thread's next call.
    Err(unsafe { text(libc::dlerror()) }.unwrap_or_default().to_string_lossy().into())
}

/// # Safety
/// `pointer` is null, or a C string that outlives the result.
unsafe fn text<'a>(pointer: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's contract.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })
}

/// The loaded file, and the exported symbol, that hold an address.
pub struct Place {
    pub base: usize,
    /// The path by which the loader knows it.
    pub file: &'static CStr,
    pub symbol: Option<&'static CStr>,
}

impl Place {
    /// Ask only about code that is running or that stays loaded. It waits for a `dlopen` in progress.
    pub fn of(address: usize) -> Option<Self> {
        let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
        // SAFETY: zeros are a valid `Dl_info`, and its strings live as long as the file is loaded.
        unsafe {
            libc::dladdr(address as _, info.as_mut_ptr());
            let info = info.assume_init();
            let (file, symbol) = (text(info.dli_fname)?, text(info.dli_sname));
            Some(Self { base: info.dli_fbase as usize, file, symbol })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_leads_to_its_place() {
        let address = Library::PROGRAM.address(c"qsort").unwrap();
        let place = Place::of(address).unwrap();
        assert_eq!(place.symbol, Some(c"qsort"));
        assert_eq!(Library::address_in(place.file, c"qsort"), Some(address));
        assert!(Place::of(0).is_none());
    }

    #[test]
    fn no_failure_is_left_for_the_program() {
        let failures: [fn() -> bool; 5] = [
            || Library::open("libabsent.so", libc::RTLD_NOW).is_err_and(|it| it.contains("absent")),
            || Library::loaded(c"libabsent.so").is_none(),
            || Library::address_in(c"libc.so.6", c"absent").is_none(),
            || Library::PROGRAM.address(c"absent").is_none(),
            || Library::PROGRAM.address_of_version(c"qsort", c"ABSENT").is_none(),
        ];
        for (number, fails) in failures.into_iter().enumerate() {
            // SAFETY: no preconditions.
            assert!(fails() && unsafe { libc::dlerror() }.is_null(), "{number}");
        }
    }
}
