//! The loader's list of the executable and its shared libraries.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use libc::{Elf64_Phdr, dl_phdr_info};

/// It stays loaded while this exists.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    /// Empty for the executable.
    pub path: &'a CStr,
    /// What the loader added to the file's addresses.
    pub bias: usize,
    /// At the moment that it was listed.
    pub counts: Counts,
    headers: &'a [Elf64_Phdr],
}

/// How many objects the process has ever loaded, and unloaded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub loads: u64,
    pub unloads: u64,
}

impl Counts {
    pub fn current() -> Self {
        Object::find(|object| Some(object.counts)).unwrap_or_default()
    }
}

impl<'a> Object<'a> {
    /// Shows `pick` the executable and then the others, until it gives something. The list is locked
    /// meanwhile, so `pick` must not call the loader, and no two threads are in it at once.
    pub fn find<T>(pick: impl FnMut(Object) -> Option<T>) -> Option<T> {
        // SAFETY: no object outlives the call of `pick`.
        unsafe { find_unbounded(pick) }
    }

    /// What `describe` makes of each, under the rules of [`Self::find`].
    pub fn list<T>(mut describe: impl FnMut(Object) -> T) -> Vec<T> {
        let mut all = Vec::new();
        Self::find(|object| {
            all.push(describe(object));
            None::<()>
        });
        all
    }

    /// # Safety
    /// The object at `address` stays loaded while the result exists.
    pub unsafe fn holding(address: usize) -> Option<Self> {
        // SAFETY: only that object is kept.
        unsafe { find_unbounded(|it| it.addresses().contains(&address).then_some(it)) }
    }

    /// Empty for the executable.
    pub fn file_name(&self) -> &'a [u8] {
        file_name(self.path)
    }

    pub fn addresses(&self) -> Range<usize> {
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        self.segments(libc::PT_LOAD).reduce(join).unwrap_or_default()
    }

    /// `kind` is a `PT_` number.
    pub fn segments(&self, kind: u32) -> impl Iterator<Item = Range<usize>> {
        self.headers.iter().filter(move |it| it.p_type == kind).map(|it| self.addresses_of(it))
    }

    /// Those that were writable when it was loaded.
    pub(crate) fn data_segments(&self) -> impl Iterator<Item = Range<usize>> {
        let is_data = |it: &&Elf64_Phdr| it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_W != 0;
        self.headers.iter().filter(is_data).map(|it| self.addresses_of(it))
    }

    fn addresses_of(&self, header: &Elf64_Phdr) -> Range<usize> {
        let start = self.bias.wrapping_add(header.p_vaddr as usize);
        start..start + header.p_memsz as usize
    }
}

pub(crate) fn file_name(path: &CStr) -> &[u8] {
    path.to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default()
}

/// A panic waits until the list is unlocked.
///
/// # Safety
/// An object that `pick` keeps stays loaded for `'a`.
unsafe fn find_unbounded<'a, T>(mut pick: impl FnMut(Object<'a>) -> Option<T>) -> Option<T> {
    type Visit<'a, 'v> = &'v mut dyn FnMut(Object<'a>) -> bool;
    unsafe extern "C" fn call(info: *mut dl_phdr_info, _: usize, visit: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid description, and the closure is the one below.
        unsafe {
            let info = &*info;
            let object = Object {
                path: CStr::from_ptr(info.dlpi_name),
                bias: info.dlpi_addr as usize,
                counts: Counts { loads: info.dlpi_adds, unloads: info.dlpi_subs },
                headers: std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()),
            };
            (*visit.cast::<Visit>())(object).into()
        }
    }
    let mut outcome = Ok(None);
    let mut visit: Visit = &mut |object| {
        outcome = catch_unwind(AssertUnwindSafe(|| pick(object)));
        !matches!(outcome, Ok(None))
    };
    // SAFETY: the closure outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(call), (&raw mut visit).cast()) };
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_executable_comes_first_and_needs_the_c_library() {
        let own = Counts::current as fn() -> Counts as usize;
        let first = Object::find(|it| {
            let needs_libc = it.needed().any(|name| name == b"libc.so.6");
            Some((it.path.is_empty(), it.addresses().contains(&own), needs_libc))
        });
        assert_eq!(first, Some((true, true, true)));
    }

    #[test]
    fn a_panic_leaves_the_list_unlocked() {
        assert!(catch_unwind(|| Object::list(|_| panic!("in the list"))).is_err());
        assert!(std::thread::spawn(Counts::current).join().unwrap().loads > 0);
    }
}
