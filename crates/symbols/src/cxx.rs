//! Demangling C++ as `c++filt` does, since filter files match on that spelling. GNU's C++ library
//! holds the same demangler, so it is asked first.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

type Demangler =
    unsafe extern "C" fn(*const c_char, *mut c_char, *mut usize, *mut c_int) -> *mut c_char;

/// The library keeps these short, and `c++filt` writes them out.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("std::string", "std::basic_string<char, std::char_traits<char>, std::allocator<char> >"),
    ("std::istream", "std::basic_istream<char, std::char_traits<char> >"),
    ("std::ostream", "std::basic_ostream<char, std::char_traits<char> >"),
    ("std::iostream", "std::basic_iostream<char, std::char_traits<char> >"),
];

/// Demanglers keep their work on the stack, in proportion to the name. `c++filt` gives up on long
/// names for that reason, and the measured program's threads may have little stack.
const LENGTH_LIMIT: usize = 1024;

pub fn demangle(name: &str) -> Option<String> {
    if name.len() > LENGTH_LIMIT {
        return with_crate(name);
    }
    match library_demangler() {
        Some(demangler) => with_library(demangler, name).map(expand_abbreviations),
        None => with_crate(name),
    }
}

fn with_crate(name: &str) -> Option<String> {
    cpp_demangle::Symbol::new(name).ok()?.demangle().ok()
}

fn with_library(demangler: Demangler, name: &str) -> Option<String> {
    let name = CString::new(name).ok()?;
    let mut status = 0;
    // SAFETY: `name` is terminated; with a null buffer the function allocates the result.
    let result = unsafe { demangler(name.as_ptr(), null_mut(), null_mut(), &mut status) };
    if result.is_null() {
        return None;
    }
    // SAFETY: a result that is not null is a terminated string.
    let text = unsafe { CStr::from_ptr(result) }.to_string_lossy().into_owned();
    // SAFETY: the result came from `malloc`, belongs to the caller and is not used again.
    unsafe { libc::free(result.cast()) };
    Some(text)
}

/// Takes no lock of its own: a thread that waited for one inside a library's constructor would
/// hold the loader's lock against the thread that is searching.
fn library_demangler() -> Option<Demangler> {
    static ADDRESS: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
    static SEARCHED: AtomicBool = AtomicBool::new(false);
    if !SEARCHED.load(Ordering::Acquire) {
        let _first_finder_wins =
            ADDRESS.compare_exchange(null_mut(), search(), Ordering::AcqRel, Ordering::Acquire);
        SEARCHED.store(true, Ordering::Release);
    }
    // SAFETY: the address is null or that of `__cxa_demangle`, whose type the C++ ABI fixes.
    unsafe {
        std::mem::transmute::<*mut c_void, Option<Demangler>>(ADDRESS.load(Ordering::Acquire))
    }
}

/// The handle is never closed, so the function stays loaded. LLVM's library spells some names
/// differently, so the program's own demangler is only the second choice.
fn search() -> *mut c_void {
    // SAFETY: the name is terminated; RTLD_LOCAL keeps the library's symbols from the program.
    let library =
        unsafe { libc::dlopen(c"libstdc++.so.6".as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) };
    let scope = if library.is_null() { libc::RTLD_DEFAULT } else { library };
    // SAFETY: `scope` is an open handle or the default scope, and the name is terminated.
    let address = unsafe { libc::dlsym(scope, c"__cxa_demangle".as_ptr()) };
    if address.is_null() {
        // SAFETY: no preconditions. The program must not find our failure in its own `dlerror`.
        unsafe { libc::dlerror() };
    }
    address
}

fn expand_abbreviations(text: String) -> String {
    if !text.contains("std::") {
        return text;
    }
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut expanded = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, _) in text.match_indices("std::") {
        if text[..at].ends_with(|c| is_word(c) || c == ':') {
            continue;
        }
        for (short, long) in ABBREVIATIONS {
            if let Some(rest) = text[at..].strip_prefix(short)
                && !rest.starts_with(is_word)
            {
                expanded.extend([
                    &text[copied..at],
                    long,
                    if rest.starts_with('>') { " " } else { "" },
                ]);
                copied = at + short.len();
            }
        }
    }
    expanded + &text[copied..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_fallback_needs_no_library() {
        assert_eq!(super::with_crate("_ZN2ns1fEd").as_deref(), Some("ns::f(double)"));
    }
}
