//! What a finished call adds to the profile and the trace.

use std::ffi::{CStr, c_char, c_int};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use otf2::{IoFileRef, IoOperationFlags, IoOperationMode, IoSeekOption};
use scorep_core::metrics::{IO_BYTES_READ, IO_BYTES_WRITTEN};
use scorep_core::{Event, Record, trace};
use scorep_model::Definition;

use crate::descriptors::{self, Open};
use crate::function::{Action, descriptor_of};
use crate::names::{self, File};
use crate::{Call, Notes};

/// The ids of operations lie above those that MPI's requests get.
static NEXT_OPERATION: AtomicU64 = AtomicU64::new(1 << 62);
/// OTF2's word for a number that is not known.
const UNDEFINED: u64 = u64::MAX;

#[derive(Default)]
pub struct Outcome {
    pub file: Option<&'static File>,
    /// These take the time at which the call began.
    pub at_start: [Option<Event>; 2],
    pub at_end: Option<Record<'static>>,
}

/// Call it within `contain`.
///
/// # Safety
/// The real function has just given the result in `call`.
pub unsafe fn of(call: &Call, Notes { subject, .. }: Notes) -> Outcome {
    let is_stream = call.function.is_on_stream();
    let [first, second, third, ..] = call.arguments;
    let mut outcome = Outcome { file: subject.map(|open| open.file), ..Outcome::default() };
    let handle = subject.and_then(|open| open.handle(is_stream));
    let has_succeeded = call.result as c_int == 0;
    // SAFETY: it is used for the strings that a successful call has read.
    let text = |start: usize| unsafe { CStr::from_ptr(start as *const c_char) };
    let new_descriptor = || match is_stream {
        // SAFETY: it is used for calls that give a stream.
        true => unsafe { descriptor_of(call.result) },
        false => Some(call.result as c_int).filter(|&descriptor| descriptor >= 0),
    };
    match call.function.action {
        action @ (Action::Read | Action::Write | Action::Flush) => {
            // SAFETY: the caller's contract.
            let (wanted, bytes) =
                unsafe { call.function.bytes(&call.arguments, call.result, call.scanned) };
            let (mode, metric) = match action {
                Action::Read => (IoOperationMode::READ, &IO_BYTES_READ),
                Action::Write => (IoOperationMode::WRITE, &IO_BYTES_WRITTEN),
                _ => (IoOperationMode::FLUSH, &IO_BYTES_WRITTEN),
            };
            outcome.at_start[0] = (bytes != 0).then(|| metric.amount(bytes));
            if let Some(handle) = handle {
                let (flags, matching) =
                    (IoOperationFlags::NONE, NEXT_OPERATION.fetch_add(1, Relaxed));
                let begin =
                    Record::IoOperationBegin { handle, mode, flags, bytes: wanted, matching };
                outcome.at_start[1] = Some(Event::Record(begin));
                outcome.at_end = Some(Record::IoOperationComplete { handle, bytes, matching });
            }
        }
        action @ (Action::Open
        | Action::OpenAt
        | Action::Create
        | Action::Temporary
        | Action::OpenStream
        | Action::Reopen) => {
            outcome.destroy(subject);
            if let Some(descriptor) = new_descriptor() {
                let flags = match action {
                    Action::Open => second as c_int,
                    Action::OpenAt => third as c_int,
                    Action::Create => libc::O_CREAT | libc::O_TRUNC,
                    Action::Temporary => libc::O_CREAT | libc::O_EXCL,
                    _ => flags_of_mode(text(second).to_bytes()),
                };
                outcome.create(
                    descriptors::create(descriptor, is_stream, None),
                    descriptor,
                    is_stream,
                    flags,
                );
            }
        }
        Action::Adopt => {
            if let Some(descriptor) = new_descriptor() {
                outcome.create(descriptors::adopt(descriptor), descriptor, true, 0);
            }
        }
        Action::Duplicate => {
            if let Some(descriptor) = new_descriptor().filter(|&new| new != first as c_int) {
                outcome.destroy(descriptors::forget(descriptor));
                let new = descriptors::create(descriptor, false, outcome.file).handle(false);
                outcome.at_end = handle.zip(new).and_then(|(old, new)| {
                    Some(Record::IoDuplicateHandle {
                        old,
                        new,
                        status: descriptors::state(descriptor)?.1,
                    })
                });
            }
        }
        Action::Close => outcome.destroy(subject),
        Action::Seek => {
            let result = match is_stream {
                true => has_succeeded.then_some(if third as c_int == libc::SEEK_SET {
                    second as u64
                } else {
                    UNDEFINED
                }),
                false => u64::try_from(call.result as i64).ok(),
            };
            // OTF2 numbers the origins as Linux does.
            let (request, whence) = (second as i64, IoSeekOption(third as u8));
            outcome.at_end = handle.zip(result).map(|(handle, result)| Record::IoSeek {
                handle,
                request,
                whence,
                result,
            });
        }
        Action::Delete if has_succeeded => {
            outcome.delete(names::deleted(libc::AT_FDCWD, text(first)), is_stream)
        }
        Action::DeleteAt if has_succeeded => {
            outcome.delete(names::deleted(first as c_int, text(second)), false)
        }
        Action::Delete
        | Action::DeleteAt
        | Action::CloseRange
        | Action::CloseFrom
        | Action::Other => {}
    }
    outcome
}

/// What the mode of `fopen` says of creating the file.
fn flags_of_mode(mode: &[u8]) -> c_int {
    let is_exclusive =
        mode.iter().take_while(|&&letter| letter != b',').any(|&letter| letter == b'x');
    let creation = match mode.first() {
        Some(b'w') => libc::O_CREAT | libc::O_TRUNC,
        Some(b'a') => libc::O_CREAT,
        _ => 0,
    };
    creation | if is_exclusive { libc::O_EXCL } else { 0 }
}

impl Outcome {
    fn create(&mut self, open: Open, descriptor: c_int, is_stream: bool, flags: c_int) {
        self.file = Some(open.file);
        self.at_end = open.handle(is_stream).and_then(|handle| {
            let (mode, status) = descriptors::state(descriptor)?;
            Some(Record::IoCreateHandle {
                handle,
                mode,
                creation: descriptors::creation(flags),
                status,
            })
        });
    }

    /// Another thread may create the same handles before the call is over, so they end at its start.
    fn destroy(&mut self, open: Option<Open>) {
        let handles = open.map(|open| open.handles).unwrap_or_default();
        self.at_start =
            handles.map(|it| it.map(|handle| Event::Record(Record::IoDestroyHandle { handle })));
    }

    fn delete(&mut self, file: &'static File, is_stream: bool) {
        self.file = Some(file);
        self.at_end = trace::is_on().then(|| Record::IoDeleteFile {
            paradigm: if is_stream { trace::ISO_C_IO } else { trace::POSIX_IO },
            file: IoFileRef(trace::define(Definition::File(file.path.clone())).0),
        });
    }
}
