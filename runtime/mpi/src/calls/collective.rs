//! Collective operations.

use scorep_core::Event;
use scorep_mpi_table::{Collective, Form};

use super::volume::{self, Volume};
use crate::Code;
use crate::call::Call;
use crate::communicators::Communicator;
use crate::requests::{self, Operation};

/// The position of the communicator, which is a blocking form's last argument.
fn communicator_position(operation: Collective) -> usize {
    use Collective::*;
    match operation {
        Barrier => 0,
        Bcast => 4,
        Allreduce | ReduceScatter | ReduceScatterBlock | Scan | Exscan => 5,
        Allgather | Alltoall | Reduce => 6,
        Gather | Scatter | Allgatherv => 7,
        Gatherv | Scatterv | Alltoallv | Alltoallw => 8,
    }
}

pub fn run(call: &Call, operation: Collective, form: Form, among_neighbors: bool) -> Code {
    let position = communicator_position(operation);
    call.on_success(|| {
        let handle = call.handle(position);
        let communicator =
            call.is_recorded().then(|| Communicator::get(call.mpi, handle)).flatten();
        let Volume { sent, received } = match communicator {
            Some(it) if among_neighbors => {
                volume::among_neighbors(call, operation, handle, it.rank)
            }
            Some(it) => volume::among_all(call, operation, it, position),
            None => Volume::default(),
        };
        let pending = Operation::Collective { sent, received };
        match form {
            Form::Blocking => call.record(Event::Transfer { sent, received }),
            Form::Immediate => requests::add(call, position + 1, pending, false),
            Form::Persistent => requests::add(call, position + 2, pending, true),
        }
    })
}
