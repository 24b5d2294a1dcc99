//! A look-up may run in a signal handler that interrupted `malloc`, so it must not call it.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::process::Command;

use scorep_symbols::{BinaryFile, display_name};

unsafe extern "C" {
    safe fn __libc_malloc(size: usize) -> *mut c_void;
    safe fn __libc_memalign(align: usize, size: usize) -> *mut c_void;
}

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

/// Takes the place of the C library's, for that library's own calls too.
#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut c_void {
    CALLS.set(CALLS.get() + 1);
    __libc_malloc(size)
}

/// Stands in for the runtime's allocator by going round the count.
struct Uncounted;

// SAFETY: `memalign` gives blocks of the layout asked for, and `free` takes them back.
unsafe impl GlobalAlloc for Uncounted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        __libc_memalign(layout.align(), layout.size()).cast()
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller got `block` from `alloc`.
        unsafe { libc::free(block.cast()) }
    }
}

#[global_allocator]
static ALLOCATOR: Uncounted = Uncounted;

#[test]
fn only_demangling_cxx_calls_malloc() {
    let directory = tempfile::tempdir().unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/sample.f90");
    let flags = ["-g", "-gz", "-gsplit-dwarf", source];
    assert!(
        Command::new("gfortran").args(flags).current_dir(&directory).status().unwrap().success()
    );

    let before = CALLS.get();
    let binary = BinaryFile::open(&directory.path().join("a.out")).unwrap();
    let names: Vec<_> = (0..0x4000)
        .filter_map(|offset| binary.function_at(offset).filter(|symbol| symbol.start == offset))
        .filter_map(|symbol| Some((symbol.name, binary.function_source(symbol.start)?)))
        .map(|(name, source)| display_name(name, source.declared_name.as_deref()))
        .collect();
    assert!(names.contains(&"demo".to_owned()), "{names:?}");
    assert_eq!(CALLS.get(), before);

    assert_eq!(display_name("_Z1fv", None), "f()");
    assert!(CALLS.get() > before);
}
