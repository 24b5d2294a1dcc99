//! Intercepts the libgomp functions that start a team.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::{MaybeUninit, transmute};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use scorep_core::{Team, contain};

type Body = unsafe extern "C-unwind" fn(*mut c_void);
type Fork = unsafe extern "C-unwind" fn(
    Body,
    *mut c_void,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
) -> usize;
type Query = unsafe extern "C" fn() -> c_int;

/// What a member asks libgomp about its team.
#[derive(Clone, Copy)]
struct Queries {
    number: Query,
    size: Query,
}

/// One intercepted function. `runtime/stubs/adapters/openmp.c` lays this out.
#[repr(C)]
pub struct EntryPoint {
    name: *const c_char,
    find_next: unsafe extern "C" fn(*const c_char) -> *mut c_void,
    real: AtomicPtr<c_void>,
    /// The function is libomp's imitation, whose teams OMPT already reports.
    reports_itself: AtomicBool,
}

static QUERIES: OnceLock<Queries> = OnceLock::new();

impl EntryPoint {
    fn name(&self) -> &CStr {
        // SAFETY: the stub gives a string literal.
        unsafe { CStr::from_ptr(self.name) }
    }

    fn real(&self) -> Fork {
        if self.real.load(Acquire).is_null() {
            contain(|| self.resolve());
        }
        // SAFETY: the symbol is that function, which ignores arguments beyond its own.
        unsafe { transmute::<*mut c_void, Option<Fork>>(self.real.load(Acquire)) }.unwrap_or_else(
            || {
                // The loader would have ended the program in the same way.
                scorep_core::warn(format_args!(
                    "no OpenMP runtime defines {}",
                    self.name().to_string_lossy()
                ));
                std::process::exit(127)
            },
        )
    }

    #[cold]
    fn resolve(&self) {
        // SAFETY: all names are C strings, and a library that is in use stays loaded.
        unsafe {
            let mut real = (self.find_next)(self.name);
            if real.is_null() {
                // A plug-in's libgomp is not in the global scope.
                real = symbol_in(c"libgomp.so.1".as_ptr(), self.name());
            }
            let mut library = MaybeUninit::<libc::Dl_info>::zeroed();
            if libc::dladdr(real, library.as_mut_ptr()) != 0 {
                let library = library.assume_init().dli_fname;
                let query =
                    |name| transmute::<*mut c_void, Option<Query>>(symbol_in(library, name));
                let queries = query(c"omp_get_thread_num").zip(query(c"omp_get_num_threads"));
                if symbol_in(library, c"__kmpc_fork_call").is_null()
                    && let Some((number, size)) = queries
                {
                    QUERIES.get_or_init(|| Queries { number, size });
                } else {
                    self.reports_itself.store(true, Relaxed);
                }
            }
            libc::dlerror();
            self.real.store(real, Release);
        }
    }
}

/// Keeps `library` loaded for good, as we hold on to its functions.
///
/// # Safety
/// `library` is a C string.
unsafe fn symbol_in(library: *const c_char, name: &CStr) -> *mut c_void {
    // SAFETY: the caller's contract.
    unsafe {
        let handle = libc::dlopen(library, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if handle.is_null() { handle } else { libc::dlsym(handle, name.as_ptr()) }
    }
}

/// What each member of a team gets in place of the program's data.
#[repr(C)]
struct Work {
    /// `GOMP_parallel_reductions` reads the first word of the data itself.
    reductions: usize,
    body: Body,
    data: *mut c_void,
    team: Team,
    queries: Queries,
}

unsafe extern "C-unwind" fn run_member(work: *mut c_void) {
    // SAFETY: the master keeps the `Work` until the whole team is done; the rest is libgomp's own call.
    unsafe {
        let work = &*work.cast::<Work>();
        work.team.join((work.queries.number)() as u32, (work.queries.size)() as u32);
        (work.body)(work.data);
    }
}

/// # Safety
/// The arguments are those of a call of `entry`'s function.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn scorep_gomp_fork(
    entry: &EntryPoint,
    body: Body,
    data: *mut c_void,
    &[a, b, c, d, e, f]: &[usize; 6],
) -> usize {
    let real = entry.real();
    // The outlined body has the directive's line; the call that starts it often has a neighbour's.
    let measured = QUERIES
        .get()
        .filter(|_| !entry.reports_itself.load(Relaxed))
        .and_then(|&queries| Some((Team::fork(crate::parallel_at(body as usize))?, queries)));
    // SAFETY: the caller's contract, and `run_member` makes the call that libgomp would have made.
    unsafe {
        let Some((team, queries)) = measured else {
            return real(body, data, a, b, c, d, e, f);
        };
        let reductions = if entry.name() == c"GOMP_parallel_reductions" { *data.cast() } else { 0 };
        let mut work = Work { reductions, body, data, team, queries };
        let result = real(run_member, (&raw mut work).cast(), a, b, c, d, e, f);
        Team::end_innermost();
        result
    }
}
