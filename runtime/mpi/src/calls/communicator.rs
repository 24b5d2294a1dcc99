//! Making, naming and freeing communicators.

use otf2::{CollectiveOp, CommRef, NO_ROOT};
use scorep_core::{Record, contain, trace};
use scorep_model::DefinitionId;
use scorep_mpi_table::{Form, Origin};

use super::operation::{Gathering, Operation, next_id};
use super::volume::Volume;
use crate::call::Call;
use crate::communicators::{self, Communicator, Traced};
use crate::{Code, Handle, keys};

pub fn creation(comm: CommRef) -> Gathering {
    Gathering { operation: CollectiveOp::CREATE_HANDLE, comm, root: NO_ROOT }
}

pub fn destruction(comm: CommRef) -> Gathering {
    Gathering { operation: CollectiveOp::DESTROY_HANDLE, comm, root: NO_ROOT }
}

/// Takes in the communicator that `call` has stored at `position`, which is like `model`.
fn add(
    call: &Call,
    position: usize,
    model: Handle,
    parent: Option<Traced>,
    tag: String,
) -> Option<Traced> {
    let (handle, parent) = (call.handle_in(position, 0), parent.map(|parent| parent.key));
    let key = |members: &_| keys::next(("communicator", parent, members, tag));
    Communicator::add(call.mpi, handle, model, parent, "", key)?.traced
}

/// The thread that freed the handle's former communicator may not have forgotten it yet.
fn forget_former(call: &Call, position: usize) {
    let handle = call.handle_in(position, 0);
    communicators::forget(handle, communicators::known_id(handle));
}

pub fn create(call: &Call, origin: Origin, position: usize) -> Code {
    if !trace::is_on() {
        return call.on_success(|| forget_former(call, position));
    }
    call.on_success(|| {
        let first = || Communicator::traced(call.mpi, call.handle(0));
        let (parent, tag) = match origin {
            Origin::Parent => (first(), String::new()),
            Origin::Subgroup => (first(), call.int(2).to_string()),
            Origin::Labelled(label) => (None, call.text(label)),
            Origin::Members => (None, String::new()),
        };
        let made = add(call, position, call.handle_in(position, 0), parent, tag);
        let Some(among) = (if origin == Origin::Parent { parent } else { made }) else { return };
        call.note(Record::MpiCollectiveBegin {});
        made.into_iter().for_each(|made| call.record(Record::CommCreate { comm: made.id }));
        call.record(creation(among.id).end(Volume::default()));
    })
}

/// The handle is there at once, but MPI must not be asked about it before the request completes.
pub fn duplicate_later(call: &Call, position: usize) -> Code {
    call.on_success(|| {
        forget_former(call, position);
        let parent = Communicator::traced(call.mpi, call.handle(0));
        let made = parent.and_then(|_| add(call, position, call.handle(0), parent, String::new()));
        let traced = parent.filter(|_| call.is_traced()).map(|it| (creation(it.id), next_id()));
        let operation = Operation::Collective(Volume::default(), traced);
        super::begin_request(call, position + 1, operation, Form::Immediate);
        made.into_iter().for_each(|made| call.record(Record::CommCreate { comm: made.id }));
    })
}

pub fn free(call: &Call) -> Code {
    let handle = call.handle_in(0, 0);
    let id = communicators::known_id(handle);
    call.on_success(|| {
        // Only now, since the callbacks of its attributes may still have used it.
        communicators::forget(handle, id);
        let Some(comm) = id else { return };
        call.note(Record::MpiCollectiveBegin {});
        call.record(Record::CommDestroy { comm });
        call.note(destruction(comm).end(Volume::default()));
    })
}

/// `object, name`. `find` gives the object's number among the trace's definitions.
pub fn name(call: &Call, find: impl FnOnce(Handle) -> Option<u32>) -> Code {
    call.on_success(|| {
        let Some(id) = find(call.handle(0)) else { return };
        contain(|| {
            trace::redefine(DefinitionId(id), |definition| {
                definition.name_mut().into_iter().for_each(|name| *name = call.text(1));
            })
        });
    })
}
