//! Finds the real MPI library's symbols, wherever the program has loaded it.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::LazyLock;

/// The stub library's `dlsym(RTLD_NEXT, name)`.
pub type FindNext = unsafe extern "C" fn(*const c_char) -> *mut c_void;

#[derive(Clone, Copy)]
pub struct Loader(pub FindNext);

impl Loader {
    /// The definition that the stub library hides.
    pub fn function(self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the name is a C string.
        let next = found(unsafe { (self.0)(name.as_ptr()) });
        // A library that came by `dlopen` with `RTLD_LOCAL` is in no scope of ours.
        next.or_else(|| {
            let stub = Place::of(self.0 as usize)?.base;
            let is_real = |&address: &usize| Place::of(address).is_some_and(|it| it.base != stub);
            loaded_files().iter().filter_map(|file| symbol_in(file, &name)).find(is_real)
        })
    }
}

/// A symbol of the library that holds `function`, or of a library that it needs.
pub fn symbol_beside(function: usize, name: &str) -> Option<usize> {
    symbol_in(Place::of(function)?.file, &CString::new(name).ok()?)
}

/// Like [`symbol_beside`], but an executable's own copy of the variable comes first.
pub fn variable_beside(function: usize, name: &str) -> Option<usize> {
    let own = symbol_beside(function, name)?;
    let name = CString::new(name).ok()?;
    // SAFETY: the name is a C string.
    Some(found(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }).unwrap_or(own))
}

/// The loaded file, and the exported symbol, that hold an address.
pub struct Place {
    pub base: usize,
    pub file: &'static CStr,
    pub symbol: Option<&'static CStr>,
}

impl Place {
    pub fn of(address: usize) -> Option<Self> {
        let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
        // SAFETY: zeros are a valid `Dl_info`. Its strings live as long as the file is loaded,
        // and we ask only about code that is running or that we keep loaded.
        unsafe {
            libc::dladdr(address as _, info.as_mut_ptr());
            let info = info.assume_init();
            let text = |text: *const c_char| (!text.is_null()).then(|| CStr::from_ptr(text));
            let (file, symbol) = (text(info.dli_fname)?, text(info.dli_sname));
            Some(Self { base: info.dli_fbase as usize, file, symbol })
        }
    }
}

/// Keeps `file` loaded for good if it has the symbol, as we hold on to the address.
fn symbol_in(file: &CStr, name: &CStr) -> Option<usize> {
    // SAFETY: both are C strings, and `RTLD_NOLOAD` runs no code.
    unsafe {
        let handle = found(libc::dlopen(file.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD))?;
        let address = found(libc::dlsym(handle as _, name.as_ptr()));
        if address.is_none() {
            libc::dlclose(handle as _);
        }
        address
    }
}

fn found(address: *mut c_void) -> Option<usize> {
    if address.is_null() {
        // SAFETY: no preconditions. The program must not find our failed look-up there.
        unsafe { libc::dlerror() };
    }
    (!address.is_null()).then_some(address as usize)
}

fn loaded_files() -> Vec<CString> {
    unsafe extern "C" fn add(file: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
        // SAFETY: the loader gives a C string, and `list` is the vector below.
        unsafe { (*list.cast::<Vec<CString>>()).push(CStr::from_ptr((*file).dlpi_name).into()) };
        0
    }
    let mut files = Vec::new();
    // SAFETY: the callback gets the vector that it expects.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut files).cast()) };
    files
}

/// Whether code belongs to the executable, and so to no MPI library.
pub fn is_in_executable(address: usize) -> bool {
    unsafe extern "C" fn first(file: *mut libc::dl_phdr_info, _: usize, out: *mut c_void) -> c_int {
        // SAFETY: the loader describes a loaded file, and `out` is the range below.
        unsafe {
            let headers = std::slice::from_raw_parts((*file).dlpi_phdr, (*file).dlpi_phnum.into());
            let loaded = || headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
            let at = |offset: Option<u64>| ((*file).dlpi_addr + offset.unwrap_or(0)) as usize;
            *out.cast() = at(loaded().map(|it| it.p_vaddr).min())
                ..at(loaded().map(|it| it.p_vaddr + it.p_memsz).max());
        }
        1
    }
    static EXECUTABLE: LazyLock<Range<usize>> = LazyLock::new(|| {
        let mut range = 0..0;
        // SAFETY: the callback gets the range that it expects. The executable is listed first.
        unsafe { libc::dl_iterate_phdr(Some(first), (&raw mut range).cast()) };
        range
    });
    EXECUTABLE.contains(&address)
}
