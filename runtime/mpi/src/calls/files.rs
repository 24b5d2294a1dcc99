//! MPI-IO. A file's handle is a pointer under every ABI.

use std::sync::{LazyLock, Mutex};

use otf2::{
    IoAccessMode, IoCreationFlags, IoFileRef, IoHandleRef, IoOperationFlags, IoOperationMode,
    IoStatusFlags,
};
use rustc_hash::FxHashMap;
use scorep_core::metrics::{IO_BYTES_READ, IO_BYTES_WRITTEN};
use scorep_core::{Record, contain, trace};
use scorep_model::{Definition, FileHandle};
use scorep_mpi_table::{Direction, Form, Place, Sharing};

use super::operation::{Operation, next_id};
use crate::call::Call;
use crate::communicators::Communicator;
use crate::status::{Room, Status};
use crate::{Code, Handle, SUCCESS, keys, lock, requests};

#[derive(Clone, Copy)]
struct OpenFile {
    id: IoHandleRef,
    /// The id of its split collective, of which a file has one at a time.
    split: u64,
}

/// Empty without a trace.
static OPEN: LazyLock<Mutex<FxHashMap<Handle, OpenFile>>> = LazyLock::new(Mutex::default);

#[derive(Clone, Copy)]
pub struct FileOperation {
    direction: Direction,
    traced: Option<(IoHandleRef, u64)>,
}

impl FileOperation {
    /// Records the start, at the time when `call` began.
    fn start(call: &Call, direction: Direction, place: Place, flags: IoOperationFlags) -> Self {
        let file = call.is_traced().then(|| lock(&OPEN).get(&call.word(0)).copied()).flatten();
        let traced = file.map(|file| (file.id, next_id()));
        if let Some((handle, matching)) = traced {
            let mode = match direction {
                Direction::Read => IoOperationMode::READ,
                Direction::Write => IoOperationMode::WRITE,
            };
            let bytes = call.bytes(count_position(place));
            call.note(Record::IoOperationBegin { handle, mode, flags, bytes, matching });
            if flags.contains(IoOperationFlags::NON_BLOCKING) {
                call.record(Record::IoOperationIssued { handle, matching });
            }
        }
        Self { direction, traced }
    }

    pub fn record_end(self, call: &Call, bytes: u64) {
        let is_read = self.direction == Direction::Read;
        call.count_bytes((if is_read { &IO_BYTES_READ } else { &IO_BYTES_WRITTEN }).amount(bytes));
        if let Some((handle, matching)) = self.traced {
            call.record(Record::IoOperationComplete { handle, bytes, matching });
        }
    }
}

fn count_position(place: Place) -> usize {
    if place == Place::Offset { 3 } else { 2 }
}

fn path(call: &Call, position: usize) -> String {
    let name = call.text(position);
    std::path::absolute(&name).map_or(name, |path| path.to_string_lossy().into())
}

/// `communicator, name, mode, info, file`
pub fn open(call: &Call) -> Code {
    call.on_success(|| {
        let traced = call.is_traced().then(|| Communicator::traced(call.mpi, call.handle(0)));
        let define = |communicator| {
            let path = path(call, 1);
            // `MPI_COMM_SELF` has one key on all processes, yet each opens a file of its own.
            let own = (call.handle(0) == call.mpi.handles.comm_self).then_some(&path);
            let key = keys::next(("file", communicator, own));
            trace::define(Definition::FileHandle(FileHandle { key, communicator, path }))
        };
        let Some(id) = traced.flatten().and_then(|it| contain(|| define(it.key))) else { return };
        let (handle, abi) = (IoHandleRef(id.0), call.mpi.abi);
        lock(&OPEN).insert(call.element(4, 0), OpenFile { id: handle, split: 0 });

        let has = |bit: i32| call.int(2) & bit != 0;
        let flag = |bit, flag: u32| if has(bit) { flag } else { 0 };
        let mode = match () {
            () if has(abi.mode_rdonly) => IoAccessMode::READ_ONLY,
            () if has(abi.mode_wronly) => IoAccessMode::WRITE_ONLY,
            () => IoAccessMode::READ_WRITE,
        };
        let creation = IoCreationFlags(
            flag(abi.mode_create, IoCreationFlags::CREATE.0)
                | flag(abi.mode_excl, IoCreationFlags::EXCLUSIVE.0),
        );
        let status = IoStatusFlags(
            flag(abi.mode_append, IoStatusFlags::APPEND.0)
                | flag(abi.mode_delete_on_close, IoStatusFlags::DELETE_ON_CLOSE.0),
        );
        call.record(Record::IoCreateHandle { handle, mode, creation, status });
    })
}

pub fn close(call: &Call) -> Code {
    let file = lock(&OPEN).remove(&call.element(0, 0));
    call.on_success(|| {
        file.into_iter().for_each(|file| call.record(Record::IoDestroyHandle { handle: file.id }))
    })
}

/// `name, info`
pub fn delete(call: &Call) -> Code {
    call.on_success(|| {
        let define = || IoFileRef(trace::define(Definition::File(path(call, 0))).0);
        if let Some(file) = call.is_traced().then(|| contain(define)).flatten() {
            call.record(Record::IoDeleteFile { paradigm: trace::MPI_IO, file });
        }
    })
}

/// `file, [offset], buffer, count, datatype, status or request`
pub fn access(
    call: &mut Call,
    (direction, place): (Direction, Place),
    sharing: Sharing,
    form: Form,
) -> Code {
    let last = count_position(place) + 2;
    let flags = match sharing {
        Sharing::Alone => IoOperationFlags::NONE,
        Sharing::Together => IoOperationFlags::COLLECTIVE,
    };
    if form == Form::Blocking {
        return finish(call, last, |call| FileOperation::start(call, direction, place, flags));
    }
    call.on_success(|| {
        let flags = flags | IoOperationFlags::NON_BLOCKING;
        let start = || Operation::File(FileOperation::start(call, direction, place, flags));
        let operation = if call.is_recorded() { start() } else { Operation::Other };
        requests::add(call, last, operation, false);
    })
}

/// `file, [offset], buffer, count, datatype`
pub fn begin(call: &Call, direction: Direction, place: Place) -> Code {
    call.on_success(|| {
        let flags = IoOperationFlags::COLLECTIVE | IoOperationFlags::NON_BLOCKING;
        if let Some((_, matching)) = FileOperation::start(call, direction, place, flags).traced {
            lock(&OPEN).entry(call.word(0)).and_modify(|file| file.split = matching);
        }
    })
}

/// `file, buffer, status`
pub fn end(call: &mut Call, direction: Direction) -> Code {
    finish(call, 2, |call| {
        let traced = lock(&OPEN).get(&call.word(0)).map(|file| (file.id, file.split));
        FileOperation { direction, traced }
    })
}

fn finish(call: &mut Call, status: usize, operation: impl FnOnce(&Call) -> FileOperation) -> Code {
    let mut room = [Room::default()];
    let status = Status::of(call, status, || &mut room);
    let code = call.forward();
    if code == SUCCESS && call.is_recorded() {
        operation(call).record_end(call, status.bytes());
    }
    code
}
