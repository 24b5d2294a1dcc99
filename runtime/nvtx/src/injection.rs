//! How NVTX finds us. Each binary has its own copy of NVTX, which at its first call loads the
//! library that a variable names and lets it fill tables of functions. The numbers here are those
//! of `nvtxDetail/nvtxTypes.h`.

use std::ffi::{CStr, c_int, c_uint};

use scorep_core::{contain, remark, with_caller_stack};
use scorep_loader::{Library, Place};

use crate::names::{self, Attributes, Narrow, Wide};
use crate::ranges;

const VARIABLE: &CStr = c"NVTX_INJECTION64_PATH";

const CALLBACKS_TABLE: u32 = 1;
const CORE: c_int = 1;
const CORE_WITH_DOMAINS: c_int = 5;

type Function = *const ();

/// `NvtxExportTableCallbacks`.
#[repr(C)]
pub struct Callbacks {
    size: usize,
    module_table: unsafe extern "C" fn(c_int, &mut *const *mut Function, &mut c_uint) -> c_int,
}

/// Claims NVTX for this process, unless another tool has.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_nvtx_start() {
    scorep_core::start();
    contain(|| {
        let place = Place::of(scorep_nvtx_start as *const () as usize);
        let Some(Place { file: own, .. }) = place else { return };
        match other_tool(own) {
            Some(tool) => remark("NVTX ranges are left to another tool", Some(&tool)),
            // SAFETY: both are C strings. Constructors run before the program has threads, unless
            // it loads us late; glibc then frees no value that another thread may be reading.
            None => drop(unsafe { libc::setenv(VARIABLE.as_ptr(), own.as_ptr(), 1) }),
        }
    });
}

/// NVTX prefers the variable to a preloaded tool, so setting it would override that too.
fn other_tool(own: &CStr) -> Option<String> {
    const PRELOADED: &CStr = c"InitializeInjectionNvtx2Preinject";
    // SAFETY: the name is a C string, and so is a value that is there.
    let path = unsafe { libc::getenv(VARIABLE.as_ptr()).as_ref().map(|it| CStr::from_ptr(it)) };
    let tool = match path.filter(|path| !path.is_empty()) {
        Some(path) => (path != own).then_some(path),
        None => Library::PROGRAM.address(PRELOADED).map(|_| PRELOADED),
    };
    tool.map(|tool| tool.to_string_lossy().into())
}

/// Declines in a child that has only inherited the variable.
///
/// # Safety
/// The argument is NVTX's `nvtxGetExportTable`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn InitializeInjectionNvtx2(
    export_table: unsafe extern "C" fn(u32) -> *const Callbacks,
) -> c_int {
    // SAFETY: the caller's contract.
    let callbacks = unsafe { export_table(CALLBACKS_TABLE).as_ref() };
    let Some(callbacks) = callbacks.filter(|table| table.size >= size_of::<Callbacks>()) else {
        return 0;
    };
    if scorep_core::settings().is_none() {
        return 0;
    }
    for (module, number, function) in functions() {
        let (mut table, mut length) = (std::ptr::null(), 0);
        // SAFETY: the table has `length` pointers to NVTX's variables, or null for unused numbers.
        unsafe {
            if (callbacks.module_table)(module, &mut table, &mut length) != 0
                && number < length as usize
                && let Some(variable) = table.add(number).read().as_mut()
            {
                *variable = function;
            }
        }
    }
    1
}

/// NVTX makes the functions that are not listed do nothing.
fn functions() -> [(c_int, usize, Function); 20] {
    macro_rules! event {
        ($($target:tt)*) => { with_caller_stack!($($target)*) as Function };
    }
    [
        (CORE, 1, event!(ranges::mark<Attributes>, 1)),
        (CORE, 2, event!(ranges::mark<Narrow>, 1)),
        (CORE, 3, event!(ranges::mark<Wide>, 1)),
        (CORE, 4, event!(ranges::start<Attributes>, 1)),
        (CORE, 5, event!(ranges::start<Narrow>, 1)),
        (CORE, 6, event!(ranges::start<Wide>, 1)),
        (CORE, 7, event!(ranges::end, 1)),
        (CORE, 8, event!(ranges::push<Attributes>, 1)),
        (CORE, 9, event!(ranges::push<Narrow>, 1)),
        (CORE, 10, event!(ranges::push<Wide>, 1)),
        (CORE, 11, event!(ranges::pop, 0)),
        (CORE_WITH_DOMAINS, 1, event!(ranges::mark_in<Attributes>, 2)),
        (CORE_WITH_DOMAINS, 2, event!(ranges::start_in<Attributes>, 2)),
        (CORE_WITH_DOMAINS, 3, event!(ranges::end_in, 2)),
        (CORE_WITH_DOMAINS, 4, event!(ranges::push_in<Attributes>, 2)),
        (CORE_WITH_DOMAINS, 5, event!(ranges::pop_in, 1)),
        (CORE_WITH_DOMAINS, 10, names::register::<Narrow> as Function),
        (CORE_WITH_DOMAINS, 11, names::register::<Wide> as Function),
        (CORE_WITH_DOMAINS, 12, names::create_domain::<Narrow> as Function),
        (CORE_WITH_DOMAINS, 13, names::create_domain::<Wide> as Function),
    ]
}
