//! Finds the unwind table for an address, without the loader's lock.

use std::ffi::c_int;
use std::ops::Range;
use std::sync::OnceLock;

use scorep_loader::Library;

/// A loaded executable or library.
#[derive(Clone)]
pub struct Object {
    pub addresses: Range<usize>,
    /// Of its `.eh_frame_hdr`, or 0.
    pub index: usize,
}

/// glibc's `struct dl_find_object`.
#[derive(Default)]
#[repr(C)]
struct Found {
    flags: u64,
    start: usize,
    end: usize,
    link_map: usize,
    index: usize,
    reserved: [u64; 7],
}

type FindObject = unsafe extern "C" fn(usize, *mut Found) -> c_int;

enum Finder {
    Glibc(FindObject),
    /// Before glibc 2.35, only the objects that were there at the start are safe to read.
    Listed(Vec<Object>),
}

static FINDER: OnceLock<Finder> = OnceLock::new();

pub fn initialise() {
    // SAFETY: the symbol has that type.
    let find = unsafe { Library::PROGRAM.function(c"_dl_find_object") }.ok();
    FINDER.get_or_init(|| find.map_or_else(|| Finder::Listed(loaded_objects()), Finder::Glibc));
}

pub fn object_at(address: usize) -> Option<Object> {
    FINDER.get()?.object_at(address)
}

impl Finder {
    fn object_at(&self, address: usize) -> Option<Object> {
        match self {
            Self::Glibc(find) => {
                let mut found = Found::default();
                // SAFETY: the pointer is to a local, and the function is safe in a signal handler.
                let is_found = unsafe { find(address, &mut found) } == 0;
                is_found.then_some(Object { addresses: found.start..found.end, index: found.index })
            }
            Self::Listed(all) => all.iter().find(|it| it.addresses.contains(&address)).cloned(),
        }
    }
}

fn loaded_objects() -> Vec<Object> {
    scorep_loader::Object::list(|object| Object {
        addresses: object.addresses(),
        index: object.segments(libc::PT_GNU_EH_FRAME).next().map_or(0, |table| table.start),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_finds_the_tables_that_glibc_finds() {
        initialise();
        let listed = Finder::Listed(loaded_objects());
        for code in [initialise as fn() as usize, libc::qsort as *const () as usize] {
            let index = listed.object_at(code).unwrap().index;
            assert!(index != 0 && index == object_at(code).unwrap().index);
        }
        assert!(listed.object_at(8).is_none() && object_at(8).is_none());
    }
}
