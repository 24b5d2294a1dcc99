//! The bytes of a collective operation: as if each block went straight to each process that needs
//! it. A process's own block counts unless it is `MPI_IN_PLACE`.
//!
//! Only arguments that the standard calls significant on this process are read.

use scorep_mpi_table::Collective::{self, *};
use smallvec::SmallVec;

use crate::Handle;
use crate::call::Call;
use crate::communicators::Communicator;
use crate::library::Library;

#[derive(Clone, Copy, Default)]
pub struct Volume {
    pub sent: u64,
    pub received: u64,
}

/// A block for each peer, given by the positions of a count and a datatype, or of arrays of them.
#[derive(Clone, Copy)]
enum Blocks {
    Equal(usize, usize),
    Counts(usize, usize),
    CountsAndTypes(usize, usize),
}

use Blocks::*;

/// What is sent and what is received.
fn blocks(operation: Collective) -> (Blocks, Blocks) {
    match operation {
        Barrier | Bcast => (Equal(1, 2), Equal(1, 2)),
        Gather | Scatter | Allgather | Alltoall => (Equal(1, 2), Equal(4, 5)),
        Gatherv | Allgatherv => (Equal(1, 2), Counts(4, 6)),
        Scatterv => (Counts(1, 3), Equal(5, 6)),
        Alltoallv => (Counts(1, 3), Counts(5, 7)),
        Alltoallw => (CountsAndTypes(1, 3), CountsAndTypes(5, 7)),
        Reduce | Allreduce | ReduceScatterBlock | Scan | Exscan => (Equal(2, 3), Equal(2, 3)),
        ReduceScatter => (Counts(2, 3), Counts(2, 3)),
    }
}

impl Blocks {
    fn one(self, call: &Call, peer: usize) -> u64 {
        self.sum(call, peer..peer + 1)
    }

    fn sum(self, call: &Call, peers: impl ExactSizeIterator<Item = usize>) -> u64 {
        let bytes = |count, datatype| call.mpi.bytes(count, datatype);
        match self {
            Equal(count, datatype) => {
                bytes(call.count(count).saturating_mul(peers.len() as i64), call.handle(datatype))
            }
            Counts(counts, datatype) => {
                bytes(peers.map(|peer| call.count_in(counts, peer)).sum(), call.handle(datatype))
            }
            CountsAndTypes(counts, datatypes) => peers
                .map(|peer| bytes(call.count_in(counts, peer), call.handle_in(datatypes, peer)))
                .sum(),
        }
    }
}

/// The root, where there is one, precedes the communicator at `position`.
pub fn among_all(
    call: &Call,
    operation: Collective,
    group: Communicator,
    position: usize,
) -> Volume {
    let (abi, (outgoing, incoming)) = (call.mpi.abi, blocks(operation));
    let (rank, peers) = (group.rank, group.peers());
    let buffer = match operation {
        Scatter => 3,
        Scatterv => 4,
        _ => 0,
    };
    let in_place =
        operation != Bcast && group.remote_size.is_none() && call.word(buffer) == abi.in_place;
    let own = |blocks: Blocks| blocks.one(call, rank);
    let among =
        |blocks: Blocks, count| blocks.sum(call, 0..count) - if in_place { own(blocks) } else { 0 };
    let copies =
        |blocks: Blocks, count: usize| own(blocks) * (count - usize::from(in_place)) as u64;

    let (sent, received) = match operation {
        Barrier => (0, 0),
        Bcast | Scatter | Scatterv | Gather | Gatherv | Reduce => {
            let spreads = matches!(operation, Bcast | Scatter | Scatterv);
            let (of_root, of_leaf) =
                if spreads { (outgoing, incoming) } else { (incoming, outgoing) };
            let (as_root, as_leaf) = match call.int(position - 1) {
                root if root == abi.root => (among(of_root, peers), 0),
                root if root == abi.proc_null => (0, 0),
                root if root as usize != rank || group.remote_size.is_some() => (0, own(of_leaf)),
                _ => (among(of_root, peers), if in_place { 0 } else { own(of_leaf) }),
            };
            if spreads { (as_root, as_leaf) } else { (as_leaf, as_root) }
        }
        Allgather | Allgatherv | Allreduce => {
            (copies(if in_place { incoming } else { outgoing }, peers), among(incoming, peers))
        }
        Alltoall | Alltoallv | Alltoallw => {
            (among(if in_place { incoming } else { outgoing }, peers), among(incoming, peers))
        }
        ReduceScatter | ReduceScatterBlock => {
            (among(outgoing, group.size), copies(incoming, peers))
        }
        Scan => (copies(outgoing, group.size - rank), copies(incoming, rank + 1)),
        Exscan => (outgoing.sum(call, rank + 1..group.size), incoming.sum(call, 0..rank)),
    };
    Volume { sent, received }
}

pub fn among_neighbors(call: &Call, operation: Collective, handle: Handle, rank: usize) -> Volume {
    let (outgoing, incoming) = blocks(operation);
    let (sources, destinations) = neighbors(call.mpi, handle, rank).unwrap_or_default();
    Volume {
        sent: outgoing.sum(call, destinations.into_iter()),
        received: incoming.sum(call, sources.into_iter()),
    }
}

type Indices = SmallVec<[usize; 32]>;

/// The indices of the blocks that come from a process, and of those that go to one.
fn neighbors(mpi: &Library, handle: Handle, rank: usize) -> Option<(Indices, Indices)> {
    let (mut sources, mut destinations, mut weighted) = (0, 0, 0);
    match mpi.topo_test.ask(handle)? {
        kind if kind == mpi.abi.cart => {
            let mut indices = Indices::new();
            for dimension in 0..mpi.cartdim_get.ask(handle)? as usize {
                let (mut below, mut above) = (0, 0);
                mpi.cart_shift.call(handle, dimension, 1, &raw mut below, &raw mut above).ok()?;
                // At the edge of the grid the neighbor is `MPI_PROC_NULL`.
                indices.extend((below != mpi.abi.proc_null).then_some(2 * dimension));
                indices.extend((above != mpi.abi.proc_null).then_some(2 * dimension + 1));
            }
            return Some((indices.clone(), indices));
        }
        kind if kind == mpi.abi.graph => {
            mpi.graph_neighbors_count.call(handle, rank, &raw mut sources).ok()?;
            destinations = sources;
        }
        kind if kind == mpi.abi.dist_graph => (mpi.dist_graph_neighbors_count)
            .call(handle, &raw mut sources, &raw mut destinations, &raw mut weighted)
            .ok()?,
        _ => {}
    }
    let all = |count: i32| (0..count.max(0) as usize).collect();
    Some((all(sources), all(destinations)))
}
