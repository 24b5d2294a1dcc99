//! Collective operations.

use otf2::{CollectiveOp, NO_ROOT, ROOT_IN_THIS_GROUP, ROOT_IS_SELF};
use scorep_core::{Event, Record};
use scorep_mpi_table::{Collective, Form};

use super::operation::{Gathering, Operation, next_id};
use super::volume::{self, Volume};
use crate::call::Call;
use crate::communicators::Communicator;
use crate::{Code, SUCCESS};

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

fn code_of(operation: Collective) -> CollectiveOp {
    use Collective::*;
    match operation {
        Barrier => CollectiveOp::BARRIER,
        Bcast => CollectiveOp::BCAST,
        Gather => CollectiveOp::GATHER,
        Gatherv => CollectiveOp::GATHERV,
        Scatter => CollectiveOp::SCATTER,
        Scatterv => CollectiveOp::SCATTERV,
        Allgather => CollectiveOp::ALLGATHER,
        Allgatherv => CollectiveOp::ALLGATHERV,
        Alltoall => CollectiveOp::ALLTOALL,
        Alltoallv => CollectiveOp::ALLTOALLV,
        Alltoallw => CollectiveOp::ALLTOALLW,
        Reduce => CollectiveOp::REDUCE,
        Allreduce => CollectiveOp::ALLREDUCE,
        ReduceScatter => CollectiveOp::REDUCE_SCATTER,
        ReduceScatterBlock => CollectiveOp::REDUCE_SCATTER_BLOCK,
        Scan => CollectiveOp::SCAN,
        Exscan => CollectiveOp::EXSCAN,
    }
}

/// The root, where there is one, precedes the communicator at `position`.
fn root(call: &Call, operation: Collective, position: usize, peers: usize) -> u32 {
    use Collective::*;
    if !matches!(operation, Bcast | Gather | Gatherv | Scatter | Scatterv | Reduce) {
        return NO_ROOT;
    }
    match call.int(position - 1) {
        root if root == call.mpi.abi.root => ROOT_IS_SELF,
        root if root == call.mpi.abi.proc_null => ROOT_IN_THIS_GROUP,
        root if (root as usize) < peers => root as u32,
        _ => NO_ROOT,
    }
}

pub fn run(call: &Call, operation: Collective, form: Form, among_neighbors: bool) -> Code {
    let position = communicator_position(operation);
    let handle = call.handle(position);
    let communicator = call.is_recorded().then(|| Communicator::get(call.mpi, handle)).flatten();
    let gathering = communicator.and_then(|communicator| {
        let root = root(call, operation, position, communicator.peers());
        Some(Gathering { operation: code_of(operation), comm: communicator.traced?.id, root })
    });
    if form == Form::Blocking && gathering.is_some() {
        call.note(Record::MpiCollectiveBegin {});
    }
    let code = call.forward();
    let volume = match communicator.filter(|_| code == SUCCESS) {
        Some(it) if among_neighbors => volume::among_neighbors(call, operation, handle, it.rank),
        Some(it) => volume::among_all(call, operation, it, position),
        None => Volume::default(),
    };
    match (form, gathering) {
        (Form::Blocking, Some(gathering)) => call.record(gathering.end(volume)),
        (Form::Blocking, None) => {
            call.count_bytes(Event::Transfer { sent: volume.sent, received: volume.received })
        }
        _ if code == SUCCESS => {
            let pending = Operation::Collective(volume, gathering.map(|it| (it, next_id())));
            let request = position + if form == Form::Persistent { 2 } else { 1 };
            super::begin_request(call, request, pending, form);
        }
        _ => {}
    }
    code
}
