//! A tool for the OpenMP tools interface. Names and numbers are those of `omp-tools.h`.
//!
//! The runtime keeps a word for us with each team and task. We write it as that is created or
//! started, and the runtime's own hand-over orders this before any other thread's use.

mod constructs;
mod tasks;

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_uint, c_void};

use scorep_core::Team;

use crate::call_before;
use crate::directives::{self, PARALLEL, TEAMS};

/// A pointer that we make no use of.
type Unused = *const c_void;
type Lookup = unsafe extern "C" fn(*const c_char) -> Option<SetCallback>;
type SetCallback = unsafe extern "C" fn(event: c_int, callback: *const ()) -> c_int;

const SCOPE_BEGIN: c_int = 1;
const SCOPE_END: c_int = 2;
const PARALLEL_LEAGUE: c_int = 0x4000_0000;
const TASK_INITIAL: c_int = 1;

thread_local! {
    /// libomp wraps the body of `teams` in a parallel region with no address, whose workers never
    /// begin.
    static HAS_JUST_JOINED_LEAGUE: Cell<bool> = const { Cell::new(false) };
}

/// `ompt_start_tool_result_t`.
#[repr(C)]
pub struct Tool {
    initialize: unsafe extern "C" fn(Lookup, c_int, Unused) -> c_int,
    finalize: extern "C" fn(Unused),
    data: usize,
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_ompt_start_tool() -> *mut Tool {
    static mut TOOL: Tool = Tool { initialize, finalize, data: 0 };
    scorep_core::start();
    &raw mut TOOL
}

unsafe extern "C" fn initialize(lookup: Lookup, _initial_device: c_int, _: Unused) -> c_int {
    let callbacks = [
        (3, on_parallel_begin as *const ()),
        (4, on_parallel_end as *const ()),
        (5, tasks::on_task_create as *const ()),
        (6, tasks::on_task_schedule as *const ()),
        (7, on_implicit_task as *const ()),
        (16, constructs::on_sync_region_wait as *const ()),
        (17, constructs::on_mutex_released as *const ()),
        (20, constructs::on_work as *const ()),
        (21, constructs::on_masked as *const ()),
        (26, constructs::on_mutex_acquire as *const ()),
        (27, constructs::on_mutex_acquired as *const ()),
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

extern "C" fn finalize(_: Unused) {}

extern "C" fn on_parallel_begin(
    _task: Unused,
    _frame: Unused,
    parallel: Option<&mut Option<Team>>,
    _requested_threads: c_uint,
    flags: c_int,
    return_address: usize,
) {
    let Some(parallel) = parallel else { return };
    let address = call_before(return_address);
    *parallel = if flags & PARALLEL_LEAGUE != 0 {
        directives::fork(&TEAMS, address)
    } else if address == 0 && HAS_JUST_JOINED_LEAGUE.take() {
        None
    } else {
        directives::fork(&PARALLEL, address)
    };
}

extern "C" fn on_parallel_end(
    parallel: Option<&Option<Team>>,
    _task: Unused,
    _flags: c_int,
    _return_address: usize,
) {
    if let Some(Some(_)) = parallel {
        Team::end_innermost();
    }
}

/// A worker's end is reported only when it next gets work, so the master's end stands for it.
extern "C" fn on_implicit_task(
    endpoint: c_int,
    parallel: Option<&Option<Team>>,
    _task: Unused,
    team_size: c_uint,
    number: c_uint,
    flags: c_int,
) {
    if endpoint != SCOPE_BEGIN {
        return;
    }
    let is_initial = flags & TASK_INITIAL != 0;
    // A league of one comes without its word. A thread's own initial task has the number 1.
    let lone_league = || (is_initial && number == 0).then(Team::innermost_led)?;
    if let Some(team) = parallel.copied().flatten().or_else(lone_league) {
        if is_initial {
            HAS_JUST_JOINED_LEAGUE.set(true);
        }
        // SAFETY: a team cannot end before its members begin.
        unsafe { team.join(number, team_size) };
    }
}
