// What MPI 4.0 added: large counts, partitions, MPI_Isendrecv and persistent collectives.
//@ mpi: mpich
//@ tree:
//@   main visits=2
//@     ...
//@     large_counts
//@       MPI_Irecv_c visits=2
//@       MPI_Send_c bytes_sent=24
//@       MPI_Wait bytes_received=24
//@       MPI_Alltoallv_c bytes_sent=32 bytes_received=32
//@     partitions
//@       MPI_Psend_init visits=1
//@       MPI_Precv_init visits=1
//@       MPI_Start visits=4 bytes_sent=96
//@       MPI_Pready_range visits=2
//@       MPI_Wait visits=4 bytes_received=96
//@       MPI_Request_free visits=2
//@     exchange
//@       MPI_Isendrecv bytes_sent=40
//@       MPI_Wait bytes_received=40
//@     repeated
//@       MPI_Allreduce_init visits=2 bytes_sent=0
//@       MPI_Start visits=6
//@       MPI_Wait visits=6 bytes_sent=48 bytes_received=48
//@       MPI_Request_free visits=2
//@ trace: MPI_COMMUNICATION_COMPLETE\nProperty value true
#include <mpi.h>

#include "../keep.h"

#define WORLD MPI_COMM_WORLD
static int rank, peer, out[16], in[16];
static MPI_Request request;

KEEP void large_counts(void) {
    MPI_Count counts[] = {2, 2};
    MPI_Aint offsets[] = {0, 2};
    MPI_Irecv_c(in, 16, MPI_INT, peer, 1, WORLD, &request);
    MPI_Send_c(out, 3, MPI_INT, peer, 1, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Alltoallv_c(out, counts, offsets, MPI_INT, in, counts, offsets, MPI_INT, WORLD);
}

KEEP void partitions(void) {
    if (rank == 0) MPI_Psend_init(out, 4, 3, MPI_INT, 1, 2, WORLD, MPI_INFO_NULL, &request);
    else MPI_Precv_init(in, 4, 3, MPI_INT, 0, 2, WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 2; i++) {
        MPI_Start(&request);
        if (rank == 0) MPI_Pready_range(0, 3, request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

KEEP void exchange(void) {
    MPI_Isendrecv(out, 5, MPI_INT, peer, 3, in, 5, MPI_INT, peer, 3, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

KEEP void repeated(void) {
    MPI_Allreduce_init(out, in, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 3; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    large_counts();
    partitions();
    exchange();
    repeated();
    MPI_Finalize();
}
