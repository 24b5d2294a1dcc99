//! Finds the real MPI library's symbols, wherever the program has loaded it.

use std::ffi::{CString, c_char, c_void};
use std::ops::Range;
use std::sync::LazyLock;

use scorep_loader::{Library, Object, Place, found};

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
            let files = Object::list(|object| object.path.to_owned());
            files.iter().filter_map(|file| Library::address_in(file, &name)).find(is_real)
        })
    }
}

/// A symbol of the library that holds `function`, or of a library that it needs.
pub fn symbol_beside(function: usize, name: &str) -> Option<usize> {
    Library::address_in(Place::of(function)?.file, &CString::new(name).ok()?)
}

/// Like [`symbol_beside`], but an executable's own copy of the variable comes first.
pub fn variable_beside(function: usize, name: &str) -> Option<usize> {
    let own = symbol_beside(function, name)?;
    Some(Library::PROGRAM.address(&CString::new(name).ok()?).unwrap_or(own))
}

/// Whether code belongs to the executable, and so to no MPI library.
pub fn is_in_executable(address: usize) -> bool {
    static EXECUTABLE: LazyLock<Range<usize>> =
        LazyLock::new(|| Object::find(|first| Some(first.addresses())).unwrap_or_default());
    EXECUTABLE.contains(&address)
}
