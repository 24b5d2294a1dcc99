//! A tool for the OpenMP tools interface. Names and numbers are those of OpenMP 5.0, chapter 4.

use std::ffi::{c_char, c_int, c_uint, c_void};

use scorep_core::{Construct, Team};

/// `ompt_data_t`, a word that the runtime keeps for us.
type Data = *const c_void;
type Lookup = unsafe extern "C" fn(*const c_char) -> Option<SetCallback>;
type SetCallback = unsafe extern "C" fn(event: c_int, callback: *const ()) -> c_int;

const PARALLEL_BEGIN: c_int = 3;
const PARALLEL_END: c_int = 4;
const IMPLICIT_TASK: c_int = 7;
const SCOPE_BEGIN: c_int = 1;
const PARALLEL_LEAGUE: c_int = 0x4000_0000;

/// `ompt_start_tool_result_t`.
#[repr(C)]
pub struct Tool {
    initialize: unsafe extern "C" fn(Lookup, c_int, *mut Data) -> c_int,
    finalize: extern "C" fn(*mut Data),
    data: usize,
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_ompt_start_tool() -> *mut Tool {
    static mut TOOL: Tool = Tool { initialize, finalize, data: 0 };
    scorep_core::start();
    &raw mut TOOL
}

unsafe extern "C" fn initialize(lookup: Lookup, _initial_device: c_int, _: *mut Data) -> c_int {
    let callbacks = [
        (PARALLEL_BEGIN, on_parallel_begin as *const ()),
        (PARALLEL_END, on_parallel_end as *const ()),
        (IMPLICIT_TASK, on_implicit_task as *const ()),
    ];
    // SAFETY: the standard gives these functions these types.
    unsafe {
        let Some(set_callback) = lookup(c"ompt_set_callback".as_ptr()) else { return 0 };
        for (event, callback) in callbacks {
            set_callback(event, callback);
        }
    }
    1
}

extern "C" fn finalize(_: *mut Data) {}

extern "C" fn on_parallel_begin(
    _task: *mut Data,
    _frame: *const c_void,
    parallel: Option<&mut Data>,
    _requested_threads: c_uint,
    flags: c_int,
    return_address: usize,
) {
    let mut construct = crate::parallel_at(return_address.saturating_sub(1));
    if flags & PARALLEL_LEAGUE != 0 {
        construct = Construct { name: "!$omp teams", ..construct };
    }
    let team = Team::fork(construct);
    if let Some(parallel) = parallel {
        *parallel = team.map_or(std::ptr::null(), |team| team.token());
    }
}

extern "C" fn on_parallel_end(
    _parallel: *mut Data,
    _task: *mut Data,
    _flags: c_int,
    _return_address: usize,
) {
    Team::end_innermost();
}

/// A worker's end is reported only when it next gets work, so the master's end stands for it.
extern "C" fn on_implicit_task(
    endpoint: c_int,
    parallel: Option<&Data>,
    _task: *mut Data,
    team_size: c_uint,
    number: c_uint,
    _flags: c_int,
) {
    if endpoint == SCOPE_BEGIN
        && let Some(&token) = parallel.filter(|token| !token.is_null())
    {
        // SAFETY: `on_parallel_begin` stored the token, and a team cannot end before its members begin.
        unsafe { Team::join_by_token(token, number, team_size) };
    }
}
