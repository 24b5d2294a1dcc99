//! Sends and receives.

use scorep_core::Event;
use scorep_mpi_table::Form;

use super::completion::record_start;
use crate::Code;
use crate::call::Call;
use crate::requests::{self, Operation};
use crate::status::{Room, Status};

/// `buffer, count, datatype, destination, tag, communicator, [request]`
#[inline]
pub fn send(call: &Call, form: Form) -> Code {
    call.on_success(|| {
        let operation = outgoing(call, 3, || call.bytes(1));
        if form != Form::Persistent {
            record_start(call, operation);
        }
        if form != Form::Blocking {
            requests::add(call, 6, operation, form == Form::Persistent);
        }
    })
}

/// `buffer, count, datatype, source, tag, communicator, status or request`
#[inline]
pub fn receive(call: &mut Call, form: Form) -> Code {
    match form {
        Form::Blocking => receive_now(call, 6),
        _ => {
            call.on_success(|| requests::add(call, 6, incoming(call, 3), form == Form::Persistent))
        }
    }
}

/// `buffer, count, datatype, destination, tag, [buffer, count, datatype], source, tag,
/// communicator, status or request`
pub fn send_receive(call: &mut Call, form: Form, replaces: bool) -> Code {
    let (capacity, source) = if replaces { (1, 5) } else { (6, 8) };
    let code = match form {
        Form::Blocking => receive_now(call, source + 3),
        _ => call.on_success(|| {
            let operation = match incoming(call, source) {
                Operation::Receive => Operation::BlindReceive { bytes: call.bytes(capacity) },
                other => other,
            };
            requests::add(call, source + 3, operation, false);
        }),
    };
    if code == crate::SUCCESS {
        record_start(call, outgoing(call, 3, || call.bytes(1)));
    }
    code
}

/// `buffer, partitions, count, datatype, peer, tag, communicator, info, request`
pub fn partitioned(call: &Call, sends: bool) -> Code {
    call.on_success(|| {
        let count = (call.word(2) as i64).saturating_mul(call.int(1).into());
        let bytes = || call.mpi.bytes(count, call.handle(3));
        let operation = if sends { outgoing(call, 4, bytes) } else { incoming(call, 4) };
        requests::add(call, 8, operation, true);
    })
}

/// `buffer, count, datatype, message, status or request`
pub fn matched_receive(call: &mut Call, form: Form) -> Code {
    match form {
        Form::Blocking => receive_now(call, 4),
        _ => call.on_success(|| requests::add(call, 4, Operation::Receive, false)),
    }
}

#[inline]
fn has_peer(call: &Call, position: usize) -> bool {
    call.is_recorded() && call.int(position) != call.mpi.abi.proc_null
}

#[inline]
fn outgoing(call: &Call, destination: usize, bytes: impl FnOnce() -> u64) -> Operation {
    if has_peer(call, destination) { Operation::Send { bytes: bytes() } } else { Operation::Other }
}

fn incoming(call: &Call, source: usize) -> Operation {
    if has_peer(call, source) { Operation::Receive } else { Operation::Other }
}

#[inline]
fn receive_now(call: &mut Call, status: usize) -> Code {
    let mut room = [Room::default()];
    let status = Status::of(call, status, || &mut room);
    call.on_success(|| record_arrival(call, status))
}

#[inline]
pub fn record_arrival(call: &Call, status: Status) {
    if status.source() >= 0 {
        call.record(Event::Transfer { sent: 0, received: status.bytes() });
    }
}
