//! Parallel regions and host teams.

use std::ffi::c_void;

use scorep_core::{Class, Directive, Team};

use super::{Body, Outlined};
use crate::directives::{self, LOOP, PARALLEL, SECTIONS, TEAMS};
use crate::entry::{Call, QUERIES, Queries};
use crate::if_measured;

/// What each member of a team gets in place of the program's data. The master writes it before
/// libgomp starts the team, and nobody afterwards. It is one cache line.
#[repr(C, align(64))]
struct Work {
    /// `GOMP_parallel_reductions` reads the first word of the data itself.
    reductions: usize,
    outlined: Outlined,
    team: Team,
    queries: Queries,
    /// The inner half of a combined construct, whose start makes no call.
    combined: Option<&'static Directive>,
}

unsafe extern "C-unwind" fn run_member(work: *mut c_void) {
    // SAFETY: the master keeps the `Work` and the team until all members are done. The rest is the
    // call that libgomp would have made.
    unsafe {
        let work = &*work.cast::<Work>();
        let size = (work.queries.size)() as u32;
        let thread = work.team.join((work.queries.number)() as u32, size);
        if let Some((thread, directive)) = thread.zip(work.combined) {
            thread.enter_construct(directive, work.outlined.address());
        }
        (work.outlined.body)(work.outlined.data);
        // The wait follows inside libgomp. A barrier of our own would hang a cancelled team.
        if size > 1 {
            if_measured(|thread| thread.enter_team_barrier());
        }
    }
}

/// # Safety
/// `call` is of a function that starts a team and waits for it.
#[inline]
unsafe fn fork(call: &Call, combined: Option<&'static Directive>, reductions: usize) -> usize {
    // SAFETY: the caller's contract, and `run_member` takes a `Work`.
    unsafe {
        let outlined = Outlined::of(call);
        let Some(&queries) = QUERIES.get() else { return call.pass_on() };
        let Some(team) = directives::fork(&PARALLEL, outlined.address()) else {
            return call.pass_on();
        };
        let work = Work { reductions, outlined, team, queries, combined };
        let result = pass_on_wrapped(call, run_member, &work);
        Team::end_innermost();
        result
    }
}

/// # Safety
/// `call` is of a function that takes an [`Outlined`], and `body` takes a `T`.
#[inline]
unsafe fn pass_on_wrapped<T>(call: &Call, body: Body, data: &T) -> usize {
    let mut arguments = call.arguments;
    (arguments[0], arguments[1]) = (body as usize, std::ptr::from_ref(data) as usize);
    // SAFETY: the caller's contract.
    unsafe { call.pass_on_with(arguments) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_parallel(call: &Call) -> usize {
    // SAFETY: the stub's table sends only such calls here.
    unsafe { fork(call, None, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_parallel_loop(call: &Call) -> usize {
    // SAFETY: as above.
    unsafe { fork(call, Some(&LOOP), 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_parallel_sections(call: &Call) -> usize {
    // SAFETY: as above.
    unsafe { fork(call, Some(&SECTIONS), 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_parallel_reductions(call: &Call) -> usize {
    // SAFETY: as above, and this function's data start with that word.
    unsafe { fork(call, None, *Outlined::of(call).data.cast()) }
}

/// libgomp runs the host's teams one after another on the calling thread.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_teams(call: &Call) -> usize {
    unsafe extern "C-unwind" fn run_team(outlined: *mut c_void) {
        // SAFETY: the argument is the `Outlined` below, and the call is libgomp's own.
        unsafe {
            let outlined = *outlined.cast::<Outlined>();
            if_measured(|thread| thread.enter_construct(&TEAMS, outlined.address()));
            (outlined.body)(outlined.data);
        }
        if_measured(|thread| thread.leave_construct(Class::Other));
    }
    // SAFETY: the stub sends only `GOMP_teams_reg` here.
    unsafe { pass_on_wrapped(call, run_team, &Outlined::of(call)) }
}
