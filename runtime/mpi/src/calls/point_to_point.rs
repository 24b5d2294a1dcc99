//! Sends, receives and probes.

use std::sync::{LazyLock, Mutex};

use otf2::CommRef;
use rustc_hash::FxHashMap;
use scorep_core::trace;
use scorep_mpi_table::Form;

use super::operation::{Envelope, Incoming, Operation, Outgoing, Posted, next_id, record_arrival};
use crate::call::Call;
use crate::communicators::Communicator;
use crate::status::{Room, Status};
use crate::{Code, Handle, SUCCESS, lock, requests};

/// The communicators of the messages that a probe has matched.
static MATCHED: LazyLock<Mutex<FxHashMap<Handle, CommRef>>> = LazyLock::new(Mutex::default);

/// The positions of a peer, whose tag follows it, and of the communicator.
#[derive(Clone, Copy)]
struct Address {
    peer: usize,
    communicator: usize,
}

const PLAIN: Address = Address { peer: 3, communicator: 5 };

impl Address {
    #[inline]
    fn has_peer(self, call: &Call) -> bool {
        call.is_recorded() && call.int(self.peer) != call.mpi.abi.proc_null
    }

    /// `None` also where MPI is going to refuse the arguments.
    fn envelope(self, call: &Call, form: Form) -> Option<Envelope> {
        let communicator = Communicator::get(call.mpi, call.handle(self.communicator))?;
        let receiver = u32::try_from(call.int(self.peer)).ok();
        Some(Envelope {
            comm: communicator.traced?.id,
            receiver: receiver.filter(|&rank| (rank as usize) < communicator.peers())?,
            tag: u32::try_from(call.int(self.peer + 1)).ok()?,
            request: (form != Form::Blocking).then(next_id),
        })
    }

    #[inline]
    fn incoming(self, call: &Call, form: Form) -> Option<Incoming> {
        let comm = Communicator::traced(call.mpi, call.handle(self.communicator))?.id;
        Some(Incoming { comm, request: (form != Form::Blocking).then(next_id) })
    }
}

/// Runs `forward`, which sends `count` elements of the datatype before the peer.
///
/// A trace gets its record first, so that no event in between can push it behind the receive.
#[inline]
fn sending(
    call: &mut Call,
    (address, count, form): (Address, i64, Form),
    forward: impl FnOnce(&mut Call) -> Code,
) -> (Code, Option<Outgoing>) {
    let (has_peer, datatype) = (address.has_peer(call), call.handle(address.peer - 1));
    let is_sound = count >= 0 && datatype != call.mpi.handles.datatype_null;
    let envelope = (has_peer && is_sound && call.is_traced()).then(|| address.envelope(call, form));
    let envelope = envelope.flatten();
    let describe = |call: &Call| {
        let outgoing = Outgoing { bytes: call.mpi.bytes(count, datatype), envelope };
        if form != Form::Persistent {
            outgoing.record(call);
        }
        outgoing
    };
    let early = envelope.map(|_| describe(call));
    let code = forward(call);
    if code != SUCCESS && early.is_some() {
        trace::note_lost_events();
    }
    (code, (code == SUCCESS && has_peer).then(|| early.unwrap_or_else(|| describe(call))))
}

/// `buffer, count, datatype, destination, tag, communicator, [request]`
#[inline]
pub fn send(call: &mut Call, form: Form) -> Code {
    send_to(call, (PLAIN, call.count(1), form), 6)
}

#[inline]
fn send_to(call: &mut Call, message: (Address, i64, Form), request: usize) -> Code {
    let (code, outgoing) = sending(call, message, |call| call.forward());
    if code == SUCCESS && message.2 != Form::Blocking {
        let operation = outgoing.map_or(Operation::Other, Operation::Send);
        requests::add(call, request, operation, message.2 == Form::Persistent);
    }
    code
}

/// `buffer, count, datatype, source, tag, communicator, status or request`
#[inline]
pub fn receive(call: &mut Call, form: Form) -> Code {
    match form {
        Form::Blocking => receive_now(call, 6, PLAIN.incoming(call, form)),
        _ => receive_later(call, PLAIN, form, 6),
    }
}

/// `incoming` is looked up first, since another thread may free the communicator meanwhile.
#[inline]
fn receive_now(call: &mut Call, status: usize, incoming: Option<Incoming>) -> Code {
    let mut room = [Room::default()];
    let status = Status::of(call, status, || &mut room);
    let code = call.forward();
    if code != SUCCESS {
        trace::note_lost_events();
    } else if call.is_recorded() {
        record_arrival(call, incoming, status);
    }
    code
}

#[inline]
fn receive_later(call: &Call, address: Address, form: Form, request: usize) -> Code {
    call.on_success(|| {
        let operation = match address.has_peer(call) {
            true => Operation::Receive(address.incoming(call, form)),
            false => Operation::Other,
        };
        super::begin_request(call, request, operation, form);
    })
}

/// `buffer, count, datatype, destination, tag, [buffer, count, datatype], source, tag,
/// communicator, status or request`
pub fn send_receive(call: &mut Call, form: Form, replaces: bool) -> Code {
    let (capacity, peer) = if replaces { (1, 5) } else { (6, 8) };
    let (source, last) = (Address { peer, communicator: peer + 2 }, peer + 3);
    let message = (Address { peer: 3, ..source }, call.count(1), form);
    let (code, outgoing) = sending(call, message, |call| match form {
        Form::Blocking => receive_now(call, last, source.incoming(call, form)),
        _ => call.forward(),
    });
    if code == SUCCESS && form != Form::Blocking {
        let receive = source.has_peer(call).then(|| Posted {
            incoming: source.incoming(call, form),
            source: call.int(peer),
            tag: call.int(peer + 1),
            capacity: call.bytes(capacity),
        });
        let send = outgoing.and_then(Outgoing::request);
        super::begin_request(call, last, Operation::Exchange { send, receive }, form);
    }
    code
}

/// `buffer, partitions, count, datatype, peer, tag, communicator, info, request`
pub fn partitioned(call: &mut Call, sends: bool) -> Code {
    let address = Address { peer: 4, communicator: 6 };
    let count = (call.word(2) as i64).saturating_mul(call.int(1).into());
    match sends {
        true => send_to(call, (address, count, Form::Persistent), 8),
        false => receive_later(call, address, Form::Persistent, 8),
    }
}

/// `source, tag, communicator, [flag], message, status`
pub fn matching_probe(call: &mut Call, form: Form) -> Code {
    let (code, polls) = (call.forward(), form == Form::Immediate);
    call.found_nothing = code == SUCCESS && polls && !call.flag(3);
    if code == SUCCESS
        && !call.found_nothing
        && call.int(0) != call.mpi.abi.proc_null
        && let Some(traced) = Communicator::traced(call.mpi, call.handle(2))
    {
        lock(&MATCHED).insert(call.handle_in(3 + usize::from(polls), 0), traced.id);
    }
    code
}

/// `buffer, count, datatype, message, status or request`
pub fn matched_receive(call: &mut Call, form: Form) -> Code {
    let comm = trace::is_on().then(|| lock(&MATCHED).remove(&call.handle_in(3, 0))).flatten();
    let incoming =
        comm.map(|comm| Incoming { comm, request: (form != Form::Blocking).then(next_id) });
    if form == Form::Blocking {
        return receive_now(call, 4, incoming);
    }
    let operation =
        if call.is_recorded() { Operation::Receive(incoming) } else { Operation::Other };
    call.on_success(|| super::begin_request(call, 4, operation, form))
}

pub fn poll(call: &mut Call, flag: usize) -> Code {
    let code = call.forward();
    call.found_nothing = code == SUCCESS && !call.flag(flag);
    code
}
