//! Where every intercepted call arrives.

use std::cell::Cell;

use scorep_core::Thread;
use scorep_mpi_table::Shape;

use crate::adapter::{Adapter, answer_without_mpi};
use crate::call::{Arguments, Call, Real};
use crate::library::NO_SUCH_FUNCTION;
use crate::loader::{FindNext, Loader, is_in_executable};
use crate::{Code, bindings, calls};

thread_local! {
    /// The stack address of the thread's outermost MPI call, or 0.
    static OUTERMOST: Cell<usize> = const { Cell::new(0) };
}

/// Marks the thread as inside MPI, so that the library's calls of itself are not measured.
///
/// An address, unlike a counter, recovers from an error handler that leaves by `longjmp`.
pub struct InsideMpi(&'static Cell<usize>);

impl InsideMpi {
    /// Gives `None` if the thread is inside already. `frame` is an address in the caller's frame.
    #[inline]
    pub fn enter(frame: usize) -> Option<Self> {
        // SAFETY: the cell has no destructor, so it lasts as long as this thread, and the guard
        // is not `Send`.
        let outermost = unsafe { &*OUTERMOST.with(std::ptr::from_ref) };
        (frame >= outermost.get()).then(|| {
            outermost.set(frame);
            Self(outermost)
        })
    }
}

impl Drop for InsideMpi {
    #[inline]
    fn drop(&mut self) {
        self.0.set(0);
    }
}

/// An error handler may throw a C++ exception through this function.
///
/// # Safety
/// The arguments are those of a call of the stub library's symbol `number`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn scorep_mpi_call(
    number: u32,
    arguments: &mut Arguments,
    return_address: usize,
    find_next: FindNext,
) -> Code {
    let start = || Adapter::start(number, return_address, Loader(find_next));
    let Some(adapter) = Adapter::get().or_else(start) else {
        // SAFETY: the caller's contract.
        return unsafe { answer_without_mpi(number, arguments[0]) };
    };
    let found = adapter.symbols.get(number as usize).and_then(|it| Some((it, adapter.real(it)?)));
    let Some((symbol, real)) = found else { return NO_SUCH_FUNCTION };
    let inside = InsideMpi::enter(arguments.as_ptr() as usize);
    // SAFETY: the caller's contract.
    let real = unsafe { Real::new(real, arguments) };

    // Inside MPI, only a callback of the program makes calls of its own.
    let is_programs = (inside.is_some() || is_in_executable(return_address))
        && !(symbol.shape == Shape::BindingHelper && bindings::is_own_call(symbol, return_address));
    let visit = symbol.region.filter(|_| is_programs).and_then(|region| {
        let (thread, region) = (Thread::current()?, region.id());
        symbol.note_use();
        if symbol.is_poll {
            thread.enter_poll(region)
        } else {
            thread.enter_call(region)
        }
        Some((thread, region))
    });
    // A callback may free a communicator, whose handle MPI then gives to another.
    let is_decoded = is_programs || symbol.shape == Shape::FreeCommunicator;
    let (code, found_nothing) = match adapter.library.as_ref().filter(|_| is_decoded) {
        Some(mpi) => {
            let thread = visit.map(|(thread, _)| thread);
            let mut call = Call::new(real, mpi, symbol.has_large_counts, thread);
            (calls::decode(symbol.shape, &mut call), call.found_nothing)
        }
        None => (real.forward(), false),
    };
    match visit {
        Some((thread, region)) if found_nothing => thread.leave_failed_poll(region),
        Some((thread, region)) => thread.leave(region),
        None => {}
    }
    code
}
