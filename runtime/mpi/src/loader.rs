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

/// The first answer that `ask` gives for a loaded file. The executable is listed first.
fn find_file<T>(mut ask: impl FnMut(&CStr, Segments) -> Option<T>) -> Option<T> {
    type Visit<'a> = &'a mut dyn FnMut(&CStr, Segments) -> bool;
    unsafe extern "C" fn each(
        file: *mut libc::dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader describes a loaded file, and `visit` is the closure below.
        unsafe {
            let headers = std::slice::from_raw_parts((*file).dlpi_phdr, (*file).dlpi_phnum.into());
            let segments = Segments { bias: (*file).dlpi_addr as usize, headers };
            (*visit.cast::<Visit>())(CStr::from_ptr((*file).dlpi_name), segments).into()
        }
    }
    let mut answer = None;
    let mut visit: Visit = &mut |name, segments| {
        answer = ask(name, segments);
        answer.is_some()
    };
    // SAFETY: the callback gets the closure that it expects.
    unsafe { libc::dl_iterate_phdr(Some(each), (&raw mut visit).cast()) };
    answer
}

fn loaded_files() -> Vec<CString> {
    let mut files = Vec::new();
    find_file(|name, _| {
        files.push(name.into());
        None::<()>
    });
    files
}

/// The program headers of a file, for as long as it is loaded.
#[derive(Clone, Copy)]
pub struct Segments {
    pub bias: usize,
    headers: &'static [libc::Elf64_Phdr],
}

impl Segments {
    pub fn holding(address: usize) -> Option<Self> {
        find_file(|_, file| file.span().contains(&address).then_some(file))
    }

    pub fn of_type(self, kind: u32) -> impl Iterator<Item = Range<usize>> {
        self.headers.iter().filter(move |it| it.p_type == kind).map(move |it| self.addresses(it))
    }

    pub fn span(self) -> Range<usize> {
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        self.of_type(libc::PT_LOAD).reduce(join).unwrap_or_default()
    }

    /// Whether `address` was writable when the file was loaded.
    pub fn is_data(self, address: usize) -> bool {
        let mut data = self.headers.iter().filter(|it| it.p_flags & libc::PF_W != 0);
        data.any(|it| it.p_type == libc::PT_LOAD && self.addresses(it).contains(&address))
    }

    fn addresses(self, header: &libc::Elf64_Phdr) -> Range<usize> {
        let start = self.bias.wrapping_add(header.p_vaddr as usize);
        start..start + header.p_memsz as usize
    }
}

/// Whether code belongs to the executable, and so to no MPI library.
pub fn is_in_executable(address: usize) -> bool {
    static EXECUTABLE: LazyLock<Range<usize>> =
        LazyLock::new(|| find_file(|_, file| Some(file.span())).unwrap_or_default());
    EXECUTABLE.contains(&address)
}
