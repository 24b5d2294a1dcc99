//! Redirects calls of the C library to an adapter, by rewriting the addresses that the loader has
//! put into each object. Nothing is loaded or rewritten until an adapter asks for it, so a program
//! pays nothing for a recording that is off, and needs no flag at its link. The adapter's side is
//! `runtime/stubs/adapters/hooks.h`.

mod callers;
mod rebind;

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

pub use callers::{Origin, origin};
use scorep_core::regions::RegionCell;
use scorep_core::{SignalsBlocked, Thread, contain, functions};
use scorep_loader::{Library, Place};

/// The start of a row in an adapter's table of functions.
#[repr(C)]
pub struct Hook {
    symbol: *const c_char,
    replacement: usize,
    pub region: RegionCell,
}

impl Hook {
    pub fn symbol(&self) -> &'static CStr {
        // SAFETY: it is a string literal of a library that is never unloaded.
        unsafe { CStr::from_ptr(self.symbol) }
    }
}

/// Lies on a page that a child gets as zeros, and so is off there before any handler of `fork` runs.
static IS_PARENT: AtomicPtr<AtomicBool> = AtomicPtr::new(null_mut());

/// Whether a hook may record, and take our locks.
#[inline]
pub fn may_record() -> bool {
    // SAFETY: the page is never unmapped.
    unsafe { IS_PARENT.load(Acquire).as_ref() }.is_some_and(|it| it.load(Relaxed))
        && scorep_core::is_running()
        && !scorep_core::is_inside()
}

fn mark_parent() {
    let (size, access) = (size_of::<AtomicBool>(), libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: the mapping is fresh. Before Linux 4.14 the advice fails, and the core's handler of
    // `fork` must do.
    unsafe {
        let page =
            libc::mmap(null_mut(), size, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        if page != libc::MAP_FAILED {
            libc::madvise(page, size, libc::MADV_WIPEONFORK);
            page.cast::<AtomicBool>().write(AtomicBool::new(true));
            IS_PARENT.store(page.cast(), Release);
        }
    }
}

/// Loads `libscorep_adapter_<adapter>_event.so`, whose hooks the next [`refresh`] installs. If that
/// fails, as when the executable defines `vital` itself, it tells the user and gives `false`.
pub fn add(adapter: &str, subject: &str, vital: Option<&CStr>) -> bool {
    // Libraries are recorded only on threads that are known, as the starting one must be.
    Thread::current();
    // The core must know the executable, even if that has no probes.
    functions::note_loaded_objects();
    contain(|| {
        if IS_PARENT.load(Acquire).is_null() {
            mark_parent();
        }
        let complain =
            |cause| scorep_core::remark(&format!("{subject} not recorded\n  cause: {cause}"), None);
        load(adapter).and_then(|hooks| rebind::add(&hooks, vital)).map_err(complain).is_ok()
    })
    .unwrap_or(false)
}

fn load(adapter: &str) -> Result<Vec<&'static Hook>, String> {
    let own = Place::of(load as *const () as usize).map(|it| it.file).unwrap_or_default();
    let path = Path::new(OsStr::from_bytes(own.to_bytes()))
        .with_file_name(scorep_paradigm::library(adapter));
    let table = Library::open(path, libc::RTLD_NOW | libc::RTLD_LOCAL)
        .and_then(|library| {
            library.address(c"scorep_hooks").ok_or("the adapter has no table of hooks".into())
        })
        .map_err(|cause| format!("{cause}\n  help: install scorep-rs again"))?;
    // SAFETY: the library is ours, and its table ends in a null pointer.
    Ok((0..)
        .map_while(|index| unsafe { (table as *const Option<&Hook>).add(index).read() })
        .collect())
}

/// Installs the hooks in the objects that lack them.
pub fn refresh() {
    if may_record() && !rebind::is_current() {
        // A handler that jumped out would leave the loader's lock held.
        let _signals = SignalsBlocked::new();
        contain(rebind::update);
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_hooks_refresh() {
    refresh();
}
