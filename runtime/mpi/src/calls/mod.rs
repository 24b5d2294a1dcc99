//! The decoders: each makes the real call, and records what it moved.

mod collective;
mod communicator;
mod completion;
mod files;
mod lifecycle;
mod one_sided;
mod operation;
mod point_to_point;
mod volume;

use scorep_mpi_table::{Form, Shape};

pub use self::operation::Operation;
use crate::call::Call;
use crate::communicators::Communicator;
use crate::{Code, requests, windows};

#[inline]
pub fn decode(shape: Shape, call: &mut Call) -> Code {
    match shape {
        Shape::Timed | Shape::BindingHelper | Shape::OwnFortran => call.forward(),
        Shape::OtherRequest(position) => {
            call.on_success(|| requests::add(call, position, Operation::Other, false))
        }

        Shape::Init => lifecycle::init(call),
        Shape::Finalize => lifecycle::finalize(call),
        Shape::Abort => lifecycle::abort(call),
        Shape::SessionInit => lifecycle::session_init(call),
        Shape::SessionFinalize => lifecycle::session_finalize(call),

        Shape::Send(form) => point_to_point::send(call, form),
        Shape::Receive(form) => point_to_point::receive(call, form),
        Shape::SendReceive(form) => point_to_point::send_receive(call, form, false),
        Shape::SendReceiveReplace(form) => point_to_point::send_receive(call, form, true),
        Shape::PartitionedSend => point_to_point::partitioned(call, true),
        Shape::PartitionedReceive => point_to_point::partitioned(call, false),
        Shape::MatchedReceive(form) => point_to_point::matched_receive(call, form),
        Shape::MatchingProbe(form) => point_to_point::matching_probe(call, form),
        Shape::Poll(flag) => point_to_point::poll(call, flag),

        Shape::Start => completion::start(call, 0, 1),
        Shape::StartAll => completion::start(call, 1, call.int(0)),
        Shape::Wait(which) => completion::complete(call, which, completion::Manner::Wait),
        Shape::Test(which) => completion::complete(call, which, completion::Manner::Test),
        Shape::GetStatus(which) => completion::complete(call, which, completion::Manner::Peek),
        Shape::Cancel => completion::cancel(call),
        Shape::FreeRequest => completion::free(call),

        Shape::Collective(operation, form) => collective::run(call, operation, form, false),
        Shape::Neighborhood(operation, form) => collective::run(call, operation, form, true),

        Shape::NewCommunicator(origin, position) => communicator::create(call, origin, position),
        Shape::FutureCommunicator(position) => communicator::duplicate_later(call, position),
        Shape::FreeCommunicator => communicator::free(call),
        Shape::NameCommunicator => {
            communicator::name(call, |it| Some(Communicator::traced(call.mpi, it)?.id.0))
        }

        Shape::NewWindow(communicator, position) => one_sided::create(call, communicator, position),
        Shape::FreeWindow => one_sided::free(call),
        Shape::NameWindow => communicator::name(call, |it| windows::with(it, |window| window.id.0)),
        Shape::RemoteAccess(access, form) => one_sided::access(call, access, form),
        Shape::Synchronise(epoch) => one_sided::synchronise(call, epoch),

        Shape::OpenFile => files::open(call),
        Shape::CloseFile => files::close(call),
        Shape::DeleteFile => files::delete(call),
        Shape::FileAccess(direction, place, sharing, form) => {
            files::access(call, (direction, place), sharing, form)
        }
        Shape::BeginFileAccess(direction, place) => files::begin(call, direction, place),
        Shape::EndFileAccess(direction) => files::end(call, direction),
    }
}

/// Notes the request that `call` has stored at `position`, and starts it unless it is persistent.
#[inline]
fn begin_request(call: &Call, position: usize, operation: Operation, form: Form) {
    if form != Form::Persistent {
        operation.record_start(call);
    }
    requests::add(call, position, operation, form == Form::Persistent);
}
