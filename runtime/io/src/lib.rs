//! Records POSIX and ISO C file operations, before and after `io.c` in `runtime/stubs/adapters/`
//! passes them on. Each call is a region with the parameter `file`, and with the bytes that it
//! moved. All records follow the real call, so one that is cancelled leaves no operation open.

mod descriptors;
mod function;
mod names;
mod outcome;

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use descriptors::Open;
use function::{Action, Function};
use scorep_core::functions::CallSite;
use scorep_core::marks::{Argument, Mark, ParameterName};
use scorep_core::{Event, Thread, contain};
use scorep_model::{ParameterType, RegionId};

static FILE: OnceLock<ParameterName> = OnceLock::new();

/// One call. It lies on its thread's stack.
#[repr(C)]
pub struct Call {
    function: &'static Function,
    arguments: [usize; 6],
    result: usize,
    /// The bytes that a `scanf` consumed.
    scanned: usize,
    notes: MaybeUninit<Notes>,
}

/// What the end of a call must know of its beginning.
#[derive(Clone, Copy)]
struct Notes {
    /// `None` if only the table of descriptors must learn of the call.
    region: Option<RegionId>,
    subject: Option<Open>,
}

const _: () = assert!(size_of::<Notes>() <= size_of::<[usize; 8]>());

/// Call it once, when measurement has started.
pub fn start() {
    if scorep_core::settings().is_some_and(|settings| settings.io_posix) {
        contain(|| FILE.get_or_init(|| ParameterName::define("file".into(), ParameterType::Text)));
        scorep_hooks::add("io", "file operations are", None);
    }
}

/// Tells whether [`scorep_io_leave`] must follow. If the thread is cancelled or jumps away instead,
/// the region ends with the frames around it.
///
/// # Safety
/// `call` holds the arguments that its function demands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_io_enter(call: &mut Call, site: CallSite) -> bool {
    let (function, action) = (call.function, call.function.action);
    let is_transfer = matches!(action, Action::Read | Action::Write | Action::Flush | Action::Seek);
    // The child of a `vfork` shares our table, but not the descriptors.
    if !scorep_hooks::may_record() || !is_transfer && !scorep_core::is_measured_process() {
        return false;
    }
    let thread = scorep_hooks::origin(site).map(|(thread, _)| thread);
    if thread.is_none() && is_transfer {
        return false;
    }
    let region = thread.and_then(|_| function.region());
    let notes = contain(|| {
        // SAFETY: the caller's contract.
        let descriptor = unsafe { function.descriptor(&call.arguments) };
        let subject =
            region.and(descriptor).and_then(|it| descriptors::find(it, function.is_on_stream()));
        // Whoever closes it, and before another thread can be given the number.
        let [first, last, flags, ..] = call.arguments.map(|word| word as u32);
        match action {
            Action::Close | Action::Reopen => drop(descriptor.and_then(descriptors::forget)),
            Action::CloseFrom => descriptors::forget_all(first..=u32::MAX),
            Action::CloseRange if flags & libc::CLOSE_RANGE_CLOEXEC == 0 => {
                descriptors::forget_all(first..=last);
            }
            _ => {}
        }
        // A stream in memory is no file. `fflush(NULL)` is about all files.
        let is_in_memory = (is_transfer || action == Action::Close)
            && function.is_on_stream()
            && descriptor.is_none()
            && call.arguments[0] != 0;
        // Too dear to ask at every transfer, so only where `find` may have refused for that reason.
        let is_of_child = is_transfer
            && !is_in_memory
            && subject.is_none()
            && !scorep_core::is_measured_process();
        (!is_in_memory && !is_of_child).then_some(Notes { region, subject })
    });
    let Some(notes) = notes.flatten() else { return false };
    call.notes.write(notes);
    thread.zip(region).into_iter().for_each(|(thread, region)| thread.enter_call(region));
    true
}

/// # Safety
/// [`scorep_io_enter`] has asked for it, and the real function has given its result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_io_leave(call: &Call) {
    if !scorep_hooks::may_record() {
        return;
    }
    // SAFETY: `scorep_io_enter` wrote them.
    let notes = unsafe { call.notes.assume_init() };
    let Some((thread, region)) = Thread::if_adopted().zip(notes.region) else {
        if call.function.action == Action::Duplicate {
            contain(|| descriptors::forget(call.result as c_int));
        }
        return;
    };
    // Events are appended outside `contain`, where a full log can be applied.
    // SAFETY: the caller's contract.
    let outcome = contain(|| unsafe { outcome::of(call, notes) }).unwrap_or_default();
    if let Some((name, file)) = FILE.get().zip(outcome.file) {
        thread.note(Event::Mark(Mark::Parameter(name, Argument::Text(&file.parameter))));
    }
    outcome.at_start.into_iter().flatten().for_each(|event| thread.note(event));
    outcome.at_end.into_iter().for_each(|record| thread.record(Event::Record(record)));
    thread.leave(region);
}
