//! Starting, completing, cancelling and freeing requests.

use std::ffi::c_int;
use std::sync::LazyLock;

use scorep_core::Record;
use scorep_mpi_table::Requests;
use smallvec::SmallVec;

use crate::call::Call;
use crate::requests::{self, Moment, Reference, Request};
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
    // Before the call, so that no receive precedes its send.
    for index in 0..count.max(0) as usize {
        let reference = Reference::of(call, position, index);
        let request = requests::update(reference, Moment::now(), |request| {
            (request.is_active, request.may_be_cancelled) = (true, false);
            true
        });
        request.into_iter().for_each(|request| request.operation.record_start(call));
    }
    call.forward()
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
    let request = requests::update(Reference::of(call, 0, 0), Moment::now(), |_| false);
    if let Some(request) = request.filter(|request| request.is_active) {
        request.operation.record_abandonment(call);
    }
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
    call.found_nothing = code == SUCCESS
        && manner != Manner::Wait
        && if has_flag { !call.flag(flag) } else { call.element::<c_int>(2, 0) == 0 };
    let call = &*call;
    let reference = |index: usize| {
        let handle = *handles.get(index).filter(|&&it| it != call.mpi.handles.request_null)?;
        Some(Reference { handle, address: call.word(array).wrapping_add(index * abi.handle_size) })
    };
    if call.found_nothing {
        if call.is_traced() && *RECORDS_FAILED_TESTS {
            (0..count).filter_map(reference).for_each(|it| record_failed_test(call, it, moment));
        }
        return code;
    }
    let finish = |index: usize, status: Option<Status>| {
        let Some(reference) = reference(index) else { return };
        let request = requests::update(reference, moment, |request| {
            request.is_active = false;
            request.is_persistent || manner == Manner::Peek
        });
        match (request.filter(|it| it.is_active), status) {
            (Some(request), Some(status)) => record_end(call, request, status),
            (Some(request), None) => request.operation.record_abandonment(call),
            (None, _) => {}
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
    } else {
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

#[inline]
fn record_end(call: &Call, request: Request, status: Status) {
    if !(request.may_be_cancelled && status.is_cancelled()) {
        request.operation.record_end(call, status);
    } else if let Some(request) = request.operation.request() {
        call.record(Record::MpiRequestCancelled { request });
    }
}

static RECORDS_FAILED_TESTS: LazyLock<bool> = LazyLock::new(|| {
    scorep_core::settings().is_some_and(|settings| settings.mpi_enable_groups.contains("xreqtest"))
});

fn record_failed_test(call: &Call, reference: Reference, moment: Moment) {
    let request = requests::update(reference, moment, |_| true).filter(|it| it.is_active);
    if let Some(request) = request.and_then(|it| it.operation.request()) {
        call.record(Record::MpiRequestTest { request });
    }
}
