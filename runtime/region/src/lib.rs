//! Scoped regions for Rust programs. [`region!`] looks for the runtime's user API in the running
//! process, where `scorep-run` puts it, and does nothing if it is absent. A program that uses this
//! crate links no further library.
//!
//! ```
//! fn solve() {
//!     scorep_region::region!("solve");
//!     // The region ends with the scope.
//! }
//! # solve();
//! ```

mod runtime;

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use runtime::Runtime;

/// Records the rest of the enclosing scope as a visit of the region `name`, a string literal.
///
/// A name with a NUL character does not compile:
///
/// ```compile_fail
/// scorep_region::region!("one\0two");
/// ```
#[macro_export]
macro_rules! region {
    ($name:expr $(,)?) => {
        let _visit = {
            static REGION: $crate::Region = $crate::Region::new(
                ::core::concat!($name, "\0"),
                ::core::concat!(::core::file!(), "\0"),
                ::core::line!(),
            );
            REGION.enter()
        };
    };
}

/// One use of [`region!`].
#[doc(hidden)]
pub struct Region {
    name: &'static CStr,
    file: &'static CStr,
    line: u32,
    /// The runtime's, once it has been told of the region.
    handle: AtomicPtr<c_void>,
}

impl Region {
    /// Both strings end in a NUL.
    pub const fn new(name: &'static str, file: &'static str, line: u32) -> Self {
        Self { name: c_text(name), file: c_text(file), line, handle: AtomicPtr::new(null_mut()) }
    }

    #[inline]
    pub fn enter(&self) -> Option<Visit> {
        let runtime = Runtime::get()?;
        let handle = Some(self.handle.load(Acquire)).filter(|handle| !handle.is_null());
        let handle = handle.or_else(|| self.define(runtime))?;
        // SAFETY: the runtime gave the handle.
        unsafe { (runtime.enter)(handle) };
        Some(Visit { runtime, handle })
    }

    /// Of threads that race here, all use the handle that was stored first.
    #[cold]
    fn define(&self, runtime: &Runtime) -> Option<*mut c_void> {
        let handle = runtime.define(self.name, self.file, self.line)?;
        Some(
            self.handle
                .compare_exchange(null_mut(), handle, Release, Acquire)
                .err()
                .unwrap_or(handle),
        )
    }
}

const fn c_text(text: &'static str) -> &'static CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("a region's name cannot hold a NUL character"),
    }
}

/// Leaves the region when it is dropped. The pointer keeps it on the thread that entered.
#[doc(hidden)]
pub struct Visit {
    runtime: &'static Runtime,
    handle: *mut c_void,
}

impl Drop for Visit {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the runtime gave the handle.
        unsafe { (self.runtime.end)(self.handle) };
    }
}
