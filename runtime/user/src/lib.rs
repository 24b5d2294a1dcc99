//! The user API: the regions, parameters, metrics and topologies that a program marks itself.
//! `runtime/stubs/adapters/user.c` exports the API's names for C and Fortran, and calls the
//! functions here. Regions are the core's ranges, so they may begin and end in different frames.

mod catalogue;
mod control;
mod metrics;
mod parameters;
mod regions;
mod selection;
mod text;
mod topologies;

/// Starts the measurement if need be, and runs `work`, which may take locks and memory. Gives `None`
/// after its end, in a forked child, and in a signal handler that has interrupted the runtime.
fn prepare<R>(work: impl FnOnce() -> R) -> Option<R> {
    if scorep_core::is_inside() {
        return None;
    }
    scorep_core::start();
    scorep_core::is_running().then(|| scorep_core::contain(work))?
}
