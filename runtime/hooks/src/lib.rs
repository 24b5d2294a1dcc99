//! Redirects calls of the C library to an adapter, by rewriting the addresses that the loader has
//! put into each object. Nothing is loaded or rewritten until an adapter asks for it, so a program
//! pays nothing for a recording that is off, and needs no flag at its link. The adapter's side is
//! `runtime/stubs/adapters/hooks.h`.

mod callers;
mod object;
mod rebind;

use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32};

pub use callers::{Origin, origin};
use scorep_core::{SignalsBlocked, Thread, contain, functions, regions};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

/// The start of a row in an adapter's table of functions.
#[repr(C)]
pub struct Hook {
    symbol: *const c_char,
    replacement: usize,
    /// Zero until it is defined. Threads that race to do so get the same id.
    region: AtomicU32,
}

impl Hook {
    pub fn symbol(&self) -> &'static CStr {
        // SAFETY: it is a string literal of a library that is never unloaded.
        unsafe { CStr::from_ptr(self.symbol) }
    }

    /// `describe` gives the name, the label that stands for a file, the paradigm and the role.
    #[inline]
    pub fn region(
        &self,
        describe: impl FnOnce() -> (String, &'static str, Paradigm, Role),
    ) -> Option<RegionId> {
        if let known @ 1.. = self.region.load(Relaxed) {
            return Some(RegionId(known));
        }
        let id = contain(|| {
            let (name, label, paradigm, role) = describe();
            let (name, place) = (Name::Given(name), Place::Source(Source::file(label)));
            regions::define(Region { name, place, paradigm, role })
        })?;
        self.region.store(id.0, Relaxed);
        Some(id)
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
    let own = functions::library_path(load as *const () as usize).unwrap_or_default().to_bytes();
    let directory = &own[..own.iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1)];
    let name = format!("libscorep_adapter_{adapter}_event.so");
    let path = CString::new([directory, name.as_bytes()].concat()).unwrap_or_default();
    // SAFETY: the names are C strings. The library is ours, and its table ends in a null pointer.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL);
        let table = if library.is_null() {
            library
        } else {
            libc::dlsym(library, c"scorep_hooks".as_ptr())
        };
        if table.is_null() {
            let cause =
                libc::dlerror().as_ref().map(|text| CStr::from_ptr(text)).unwrap_or_default();
            return Err(format!("{}\n  help: install scorep-rs again", cause.to_string_lossy()));
        }
        Ok((0..).map_while(|index| table.cast::<Option<&Hook>>().add(index).read()).collect())
    }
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
