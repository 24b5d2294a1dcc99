//! Starting, completing, cancelling and freeing requests.

use std::ffi::c_int;

use scorep_core::Event;
use scorep_mpi_table::Requests;
use smallvec::SmallVec;

use super::point_to_point::record_arrival;
use crate::call::Call;
use crate::requests::{self, Moment, Operation, Reference, Request};
use crate::status::{Room, Rooms, Status};
use crate::{Code, Handle, SUCCESS};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Wait,
    Test,
    /// A test that leaves the request allocated.
    Peek,
}

/// Starts `count` persistent requests, from the array at `position`.
pub fn start(call: &Call, position: usize, count: c_int) -> Code {
    call.on_success(|| {
        for index in 0..count.max(0) as usize {
            let reference = Reference::of(call, position, index);
            let request = requests::update(reference, Moment::now(), |request| {
                (request.is_active, request.may_be_cancelled) = (true, false);
                true
            });
            request.into_iter().for_each(|request| record_start(call, request.operation));
        }
    })
}

#[inline]
pub fn record_start(call: &Call, operation: Operation) {
    if let Operation::Send { bytes } = operation {
        call.record(Event::Transfer { sent: bytes, received: 0 });
    }
}

pub fn cancel(call: &Call) -> Code {
    // Before the call, since another thread may be waiting for the request.
    requests::update(Reference::of(call, 0, 0), Moment::now(), |request| {
        request.may_be_cancelled = true;
        true
    });
    call.forward()
}

pub fn free(call: &Call) -> Code {
    requests::update(Reference::of(call, 0, 0), Moment::now(), |_| false);
    call.forward()
}

/// | `which` | Arguments; only tests have the flag |
/// | --- | --- |
/// | `One` | `request, [flag], status` |
/// | `Any` | `count, requests, index, [flag], status` |
/// | `Some` | `count, requests, completed count, indices, statuses` |
/// | `All` | `count, requests, [flag], statuses` |
pub fn complete(call: &mut Call, which: Requests, manner: Manner) -> Code {
    let (array, count, flag) = match which {
        Requests::One => (0, 1, 1),
        Requests::Any => (1, call.int(0).max(0) as usize, 3),
        Requests::Some => (1, call.int(0).max(0) as usize, 4),
        Requests::All => (1, call.int(0).max(0) as usize, 2),
    };
    let has_flag = manner != Manner::Wait && which != Requests::Some;
    let has_many_statuses = matches!(which, Requests::Some | Requests::All);

    // MPI overwrites the handles of completed requests.
    let handles: SmallVec<[Handle; 32]> = match (which, manner) {
        (Requests::One, Manner::Peek) => [call.handle(0)].into_iter().collect(),
        _ => (0..count).map(|index| call.handle_in(array, index)).collect(),
    };
    let mut rooms = Rooms::new();
    let statuses = Status::of(call, flag + usize::from(has_flag), || {
        rooms.resize(if has_many_statuses { count } else { 1 }, Room::default());
        &mut rooms
    });
    let moment = Moment::now();
    let code = call.forward();

    let abi = call.mpi.abi;
    let finish = |index: usize, status: Option<Status>| {
        let Some(&handle) = handles.get(index).filter(|&&it| it != call.mpi.handles.request_null)
        else {
            return;
        };
        let address = call.word(array).wrapping_add(index * abi.handle_size);
        let request = requests::update(Reference { handle, address }, moment, |request| {
            request.is_active = false;
            request.is_persistent || manner == Manner::Peek
        });
        if let (Some(request), Some(status)) = (request.filter(|it| it.is_active), status) {
            record_end(call, request, status);
        }
    };
    let has_errors = has_many_statuses && code == abi.err_in_status;
    let finish_nth = |index: usize, status: Status| match has_errors.then(|| status.error()) {
        None | Some(SUCCESS) => finish(index, Some(status)),
        Some(error) if error == abi.err_pending => {}
        Some(_) => finish(index, None),
    };

    if code != SUCCESS && !has_errors {
        // A request that failed is gone all the same.
        let is_gone = |&index: &usize| call.handle_in(array, index) != handles[index];
        (0..count)
            .filter(|_| manner != Manner::Peek)
            .filter(is_gone)
            .for_each(|it| finish(it, None));
    } else if has_errors || !has_flag || call.flag(flag) {
        // An index or a count of `MPI_UNDEFINED` is negative.
        let int = |position, index| usize::try_from(call.element::<c_int>(position, index)).ok();
        match which {
            Requests::One => finish_nth(0, statuses),
            Requests::Any => int(2, 0).into_iter().for_each(|index| finish_nth(index, statuses)),
            Requests::Some => (0..int(2, 0).unwrap_or(0)).for_each(|nth| {
                int(3, nth).into_iter().for_each(|index| finish_nth(index, statuses.nth(nth)))
            }),
            Requests::All => (0..count).for_each(|index| finish_nth(index, statuses.nth(index))),
        }
    }
    code
}

fn record_end(call: &Call, request: Request, status: Status) {
    if request.may_be_cancelled && status.is_cancelled() {
        return;
    }
    match request.operation {
        Operation::Other | Operation::Send { .. } => {}
        Operation::Receive => record_arrival(call, status),
        Operation::BlindReceive { bytes } => {
            call.record(Event::Transfer { sent: 0, received: bytes })
        }
        Operation::Collective { sent, received } => call.record(Event::Transfer { sent, received }),
    }
}
