//! Finds and calls the real function behind an intercepted one.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use scorep_core::contain;
use scorep_loader::{Library, Place, found};

/// Every argument is an integer or a pointer, and no function has more.
pub type Arguments = [usize; 11];

#[rustfmt::skip]
type Function = unsafe extern "C-unwind" fn(
    usize, usize, usize, usize, usize, usize, usize, usize, usize, usize, usize,
) -> usize;

type Query = unsafe extern "C" fn() -> c_int;

/// What a member asks libgomp about its team.
#[derive(Clone, Copy)]
pub struct Queries {
    pub number: Query,
    pub size: Query,
}

pub static QUERIES: OnceLock<Queries> = OnceLock::new();

/// A plug-in's runtime is not in the global scope.
const RUNTIMES: [&CStr; 4] = [c"libgomp.so.1", c"libomp.so.5", c"libomp.so", c"libiomp5.so"];

/// One intercepted function. `runtime/stubs/adapters/openmp.c` lays this out.
///
/// Threads that race to resolve it store the same values, and `real` publishes the others.
#[repr(C)]
pub struct EntryPoint {
    name: *const c_char,
    /// Null for the `GOMP_` functions, which have only one.
    version: *const c_char,
    find_next: unsafe extern "C" fn(name: *const c_char, version: *const c_char) -> *mut c_void,
    real: AtomicPtr<c_void>,
    /// The function is libomp's imitation of libgomp's, so OMPT reports it.
    reports_itself: AtomicBool,
}

/// One call of an intercepted function. Only the stub makes one, after it has resolved `entry`.
#[repr(C)]
pub struct Call {
    entry: &'static EntryPoint,
    return_address: usize,
    pub arguments: Arguments,
}

impl Call {
    pub fn address(&self) -> usize {
        crate::call_before(self.return_address)
    }

    /// # Safety
    /// It is called once.
    #[inline(always)]
    pub unsafe fn pass_on(&self) -> usize {
        // SAFETY: these are the program's own arguments.
        unsafe { self.pass_on_with(self.arguments) }
    }

    /// # Safety
    /// The arguments suit the function.
    #[inline(always)]
    pub unsafe fn pass_on_with(&self, [a, b, c, d, e, f, g, h, i, j, k]: Arguments) -> usize {
        // SAFETY: the entry is resolved, and a function ignores arguments beyond its own.
        unsafe {
            let real = transmute::<*mut c_void, Function>(self.entry.real.load(Acquire));
            real(a, b, c, d, e, f, g, h, i, j, k)
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_openmp_resolve(entry: &EntryPoint) {
    contain(|| entry.resolve());
    if entry.real.load(Acquire).is_null() {
        let name = entry.name().to_string_lossy();
        // The loader would have ended the program in the same way.
        scorep_core::warn(format_args!("no OpenMP runtime defines {name}"));
        std::process::exit(127)
    }
}

impl EntryPoint {
    fn name(&self) -> &'static CStr {
        // SAFETY: the stub gives a string literal.
        unsafe { CStr::from_ptr(self.name) }
    }

    fn resolve(&self) {
        // SAFETY: as for the name.
        let version = (!self.version.is_null()).then(|| unsafe { CStr::from_ptr(self.version) });
        // SAFETY: the name is a C string, and the version is one or null.
        let next = |version| found(unsafe { (self.find_next)(self.name, version) });
        let in_plugin = |library: Library| match version {
            Some(version) => library.address_of_version(self.name(), version),
            None => library.address(self.name()),
        };
        let real = next(self.version)
            .or_else(|| RUNTIMES.into_iter().filter_map(Library::loaded).find_map(in_plugin))
            // Other vendors' runtimes have other versions.
            .or_else(|| next(std::ptr::null()));
        if let Some(real) = real {
            if version.is_none() {
                self.reports_itself.store(adopt_libgomp(real).is_none(), Relaxed);
            }
            self.real.store(real as *mut c_void, Release);
        }
    }
}

/// `None` unless `function` is libgomp's.
fn adopt_libgomp(function: usize) -> Option<&'static Queries> {
    let library = Library::loaded(Place::of(function)?.file)?;
    if library.address(c"__kmpc_fork_call").is_some() {
        return None;
    }
    // SAFETY: the standard gives the two functions this type.
    let query = |name| unsafe { library.function::<Query>(name) }.ok();
    let (number, size) = (query(c"omp_get_thread_num")?, query(c"omp_get_num_threads")?);
    Some(QUERIES.get_or_init(|| Queries { number, size }))
}

/// Defines handlers, which the stub's table names. `real` makes the program's call.
macro_rules! handlers {
    ($($(#[$note:meta])* fn $name:ident($thread:ident, $call:ident, $real:ident) $body:block)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        extern "C-unwind" fn $name($call: &$crate::entry::Call) -> usize {
            // SAFETY: the stub made the call, and this passes it on once.
            let $real = || unsafe { $call.pass_on() };
            match scorep_core::Thread::current() {
                Some($thread) => $body,
                None => $real(),
            }
        }
    )*};
}

pub(crate) use handlers;
