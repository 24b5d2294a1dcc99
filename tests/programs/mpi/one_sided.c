// Bytes count at the call that moves them, and the trace completes each operation once.
//@ mpi: openmpi mpich
//@ tree:
//@   main visits=2
//@     ...
//@     fenced
//@       MPI_Win_fence visits=4
//@       MPI_Put visits=4 bytes_put=16 bytes_get=0 role=rma
//@       MPI_Get visits=2 bytes_get=24
//@       MPI_Accumulate visits=2 bytes_put=32 role=atomic
//@     paired
//@       MPI_Win_post visits=2
//@       MPI_Win_start visits=2
//@       MPI_Put bytes_put=8
//@       MPI_Win_complete visits=2
//@       MPI_Win_test
//@     locked
//@       MPI_Win_lock visits=2
//@       MPI_Fetch_and_op visits=4 bytes_put=8 bytes_get=16
//@       MPI_Compare_and_swap bytes_put=16 bytes_get=8
//@       MPI_Win_flush visits=2
//@       MPI_Get_accumulate bytes_put=16 bytes_get=16
//@       MPI_Win_unlock visits=2
//@       MPI_Win_lock_all visits=2
//@       MPI_Rput bytes_put=40
//@       MPI_Rget bytes_get=48
//@       MPI_Waitall visits=2 bytes_received=0
//@       MPI_Win_unlock_all visits=2
//@ trace: RMA_WIN 0 Name: "halo" <\d+>, Communicator: "MPI_COMM_WORLD"
//@ trace: RMA_COLLECTIVE_END 1 \d+ Operation: CREATE_HANDLE_AND_ALLOCATE, Window: "halo"
//@ trace: RMA_PUT 0 \d+ Window: "halo" <0>, Remote: 1 \("Master thread" <1>\), Bytes: 8,
//@ trace: RMA_ATOMIC 1 \d+ .* Type: COMPARE_AND_SWAP, Sent: 8, Received: 4
//@ trace: RMA_GROUP_SYNC 0 \d+ Level of Synchronicity: \{PROCESS, MEMORY\}
//@ trace: RMA_REQUEST_LOCK 0 \d+ .* Type: EXCLUSIVE
//@ trace: RMA_WIN_DESTROY 1
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#include "../keep.h"

static int rank, peer, out[8] = {1, 2, 3, 4, 5, 6, 7, 8}, in[8];
static MPI_Win window;

KEEP void fenced(void) {
    MPI_Win_fence(0, window);
    MPI_Put(out, 2, MPI_INT, peer, 0, 2, MPI_INT, window);
    MPI_Put(out, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, window);
    MPI_Get(in, 3, MPI_INT, peer, 8, 3, MPI_INT, window);
    MPI_Accumulate(out, 4, MPI_INT, peer, 16, 4, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
}

KEEP void paired(MPI_Group other) {
    MPI_Win_post(other, 0, window);
    MPI_Win_start(other, 0, window);
    MPI_Put(out, 1, MPI_INT, peer, 2, 1, MPI_INT, window);
    MPI_Win_complete(window);
    for (int done = 0; !done;) MPI_Win_test(window, &done);
}

KEEP void locked(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, peer, 0, window);
    MPI_Fetch_and_op(out, in, MPI_INT, peer, 24, MPI_SUM, window);
    MPI_Fetch_and_op(NULL, in + 1, MPI_INT, peer, 25, MPI_NO_OP, window);
    MPI_Compare_and_swap(out, out + 1, in + 2, MPI_INT, peer, 26, window);
    MPI_Win_flush(peer, window);
    MPI_Get_accumulate(out, 2, MPI_INT, in, 2, MPI_INT, peer, 16, 2, MPI_INT, MPI_SUM, window);
    MPI_Win_unlock(peer, window);
    printf("%d %d\n", in[0], in[1]);
    MPI_Win_lock_all(0, window);
    MPI_Rput(out, 5, MPI_INT, peer, 32, 5, MPI_INT, window, &requests[0]);
    MPI_Rget(in, 6, MPI_INT, peer, 40, 6, MPI_INT, window, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    MPI_Win_unlock_all(window);
}

int main(int argc, char **argv) {
    int *memory;
    MPI_Group world, other;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    peer = 1 - rank;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &peer, &other);
    MPI_Win_allocate(64 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    memset(memory, 0, 64 * sizeof(int));
    if (rank == 1) MPI_Win_set_name(window, "halo");
    fenced();
    paired(other);
    MPI_Barrier(MPI_COMM_WORLD);
    locked();
    MPI_Win_free(&window);
    MPI_Finalize();
}
