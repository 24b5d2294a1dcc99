//! The decoders: each makes the real call, and records what it moved.

mod collective;
mod completion;
mod lifecycle;
mod point_to_point;
mod volume;

use scorep_mpi_table::Shape;

use crate::call::Call;
use crate::requests::{self, Operation};
use crate::{Code, communicators};

#[inline]
pub fn decode(shape: Shape, call: &mut Call) -> Code {
    match shape {
        Shape::Timed | Shape::BindingHelper | Shape::OwnFortran | Shape::Finalize => call.forward(),
        Shape::OtherRequest(position) => {
            call.on_success(|| requests::add(call, position, Operation::Other, false))
        }

        Shape::Init => lifecycle::init(call),

        Shape::Send(form) => point_to_point::send(call, form),
        Shape::Receive(form) => point_to_point::receive(call, form),
        Shape::SendReceive(form) => point_to_point::send_receive(call, form, false),
        Shape::SendReceiveReplace(form) => point_to_point::send_receive(call, form, true),
        Shape::PartitionedSend => point_to_point::partitioned(call, true),
        Shape::PartitionedReceive => point_to_point::partitioned(call, false),
        Shape::MatchedReceive(form) => point_to_point::matched_receive(call, form),

        Shape::Start => completion::start(call, 0, 1),
        Shape::StartAll => completion::start(call, 1, call.int(0)),
        Shape::Wait(which) => completion::complete(call, which, completion::Manner::Wait),
        Shape::Test(which) => completion::complete(call, which, completion::Manner::Test),
        Shape::GetStatus(which) => completion::complete(call, which, completion::Manner::Peek),
        Shape::Cancel => completion::cancel(call),
        Shape::FreeRequest => completion::free(call),

        Shape::Collective(operation, form) => collective::run(call, operation, form, false),
        Shape::Neighborhood(operation, form) => collective::run(call, operation, form, true),
        Shape::FreeCommunicator => {
            communicators::forget(call.handle_in(0, 0));
            call.forward()
        }
    }
}
