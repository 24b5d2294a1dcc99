// The bytes of every collective, seen from rank 1 of 3, which is the root unless said otherwise.
// A block is 8 bytes; where blocks vary, that of rank r is 4 * (r + 1).
//@ mpi: openmpi mpich
//@ ranks: 3
//@ locations: Master thread, Master thread, Master thread
//@ tree on MPI Rank 1:
//@   main
//@     ...
//@     as_root
//@       MPI_Barrier visits=1 bytes_sent=0 bytes_received=0 role=barrier
//@       MPI_Bcast bytes_sent=24 bytes_received=8 role=one2all
//@       MPI_Scatter bytes_sent=24 bytes_received=8
//@       MPI_Scatterv bytes_sent=24 bytes_received=8
//@       MPI_Gather bytes_sent=8 bytes_received=24 role=all2one
//@       MPI_Gatherv bytes_sent=8 bytes_received=24
//@       MPI_Reduce bytes_sent=8 bytes_received=24
//@     as_leaf
//@       MPI_Barrier visits=1
//@       MPI_Bcast bytes_sent=0 bytes_received=8
//@       MPI_Scatter bytes_sent=0 bytes_received=8
//@       MPI_Scatterv bytes_sent=0 bytes_received=8
//@       MPI_Gather bytes_sent=8 bytes_received=0
//@       MPI_Gatherv bytes_sent=8 bytes_received=0
//@       MPI_Reduce bytes_sent=8 bytes_received=0
//@     among_all
//@       MPI_Allgather bytes_sent=24 bytes_received=24 role=all2all
//@       MPI_Allgatherv bytes_sent=24 bytes_received=24
//@       MPI_Allreduce bytes_sent=24 bytes_received=24
//@       MPI_Alltoall bytes_sent=24 bytes_received=24
//@       MPI_Alltoallv bytes_sent=36 bytes_received=36
//@       MPI_Alltoallw bytes_sent=36 bytes_received=36
//@       MPI_Reduce_scatter bytes_sent=24 bytes_received=24
//@       MPI_Reduce_scatter_block bytes_sent=24 bytes_received=24
//@       MPI_Scan bytes_sent=16 bytes_received=16 role=other_collective
//@       MPI_Exscan bytes_sent=8 bytes_received=8
//@     in_place
//@       MPI_Scatter bytes_sent=16 bytes_received=0
//@       MPI_Scatterv bytes_sent=16 bytes_received=0
//@       MPI_Gather bytes_sent=0 bytes_received=16
//@       MPI_Gatherv bytes_sent=0 bytes_received=16
//@       MPI_Reduce bytes_sent=0 bytes_received=16
//@       MPI_Allgather bytes_sent=16 bytes_received=16
//@       MPI_Allgatherv bytes_sent=16 bytes_received=16
//@       MPI_Allreduce bytes_sent=16 bytes_received=16
//@       MPI_Alltoall bytes_sent=16 bytes_received=16
//@       MPI_Alltoallv bytes_sent=24 bytes_received=24
//@       MPI_Alltoallw bytes_sent=24 bytes_received=24
//@       MPI_Reduce_scatter bytes_sent=16 bytes_received=16
//@       MPI_Reduce_scatter_block bytes_sent=16 bytes_received=16
//@       MPI_Scan bytes_sent=8 bytes_received=8
//@       MPI_Exscan bytes_sent=8 bytes_received=8
//@     immediate
//@       MPI_Ibarrier visits=1
//@       MPI_Ibcast visits=1 bytes_sent=0
//@       MPI_Iallreduce visits=1 bytes_sent=0
//@       MPI_Wait visits=1 bytes_sent=24 bytes_received=8
//@       MPI_Waitall visits=1 bytes_sent=16 bytes_received=16
//@     neighbors
//@       ...
//@       MPI_Neighbor_allgather bytes_sent=16 bytes_received=16 role=all2all
//@       MPI_Neighbor_alltoall bytes_sent=16 bytes_received=16
//@       MPI_Neighbor_alltoallv bytes_sent=4 bytes_received=4
//@       MPI_Wait bytes_sent=8 bytes_received=8
//@ tree on MPI Rank 2:
//@   main
//@     ...
//@     among_all
//@       ...
//@       MPI_Allgatherv bytes_sent=36 bytes_received=24
//@       MPI_Reduce_scatter bytes_sent=24 bytes_received=36
//@       MPI_Scan bytes_sent=8 bytes_received=24
//@       MPI_Exscan bytes_sent=0 bytes_received=16
//@     neighbors
//@       ...
//@       MPI_Neighbor_allgather bytes_sent=8 bytes_received=8
#include <mpi.h>
#include <stddef.h>

#include "../keep.h"

#define WORLD MPI_COMM_WORLD
#define INT MPI_INT
#define NONE MPI_DATATYPE_NULL
static int rank, out[64], in[64], pairs[3], counts[] = {1, 2, 3}, places[] = {0, 8, 16};
static int offsets[] = {0, 32, 64};
static MPI_Datatype types[3];

// What is significant only on the root is left null elsewhere.
static inline __attribute__((always_inline)) void rooted(int root) {
    MPI_Datatype type = rank == root ? INT : NONE;
    int *all = rank == root ? counts : NULL;
    MPI_Barrier(WORLD);
    MPI_Bcast(in, 2, INT, root, WORLD);
    MPI_Scatter(out, 2, type, in, 2, INT, root, WORLD);
    MPI_Scatterv(out, all, places, type, in, rank + 1, INT, root, WORLD);
    MPI_Gather(out, 2, INT, in, 2, type, root, WORLD);
    MPI_Gatherv(out, rank + 1, INT, in, all, places, type, root, WORLD);
    MPI_Reduce(out, in, 2, INT, MPI_SUM, root, WORLD);
}

static inline __attribute__((always_inline)) void rootless(void *from, MPI_Datatype type) {
    MPI_Allgather(from, 2, type, in, 2, INT, WORLD);
    MPI_Allgatherv(from, rank + 1, type, in, counts, places, INT, WORLD);
    MPI_Allreduce(from, in, 2, INT, MPI_SUM, WORLD);
    MPI_Alltoall(from, 2, type, in, 2, INT, WORLD);
    MPI_Alltoallv(from, pairs, places, type, in, pairs, places, INT, WORLD);
    MPI_Alltoallw(from, pairs, offsets, types, in, pairs, offsets, types, WORLD);
    MPI_Reduce_scatter(from, in, counts, INT, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(from, in, 2, INT, MPI_SUM, WORLD);
    MPI_Scan(from, in, 2, INT, MPI_SUM, WORLD);
    MPI_Exscan(from, in, 2, INT, MPI_SUM, WORLD);
}

KEEP void as_root(void) { rooted(1); }
KEEP void as_leaf(void) { rooted(0); }
KEEP void among_all(void) { rootless(out, INT); }

KEEP void in_place(void) {
    void *own = rank == 1 ? MPI_IN_PLACE : out;
    MPI_Datatype type = rank == 1 ? NONE : INT;
    MPI_Scatter(in, 2, INT, own, 2, type, 1, WORLD);
    MPI_Scatterv(in, counts, places, INT, own, rank + 1, type, 1, WORLD);
    MPI_Gather(own, 2, type, in, 2, INT, 1, WORLD);
    MPI_Gatherv(own, rank + 1, type, in, counts, places, INT, 1, WORLD);
    MPI_Reduce(own, in, 2, INT, MPI_SUM, 1, WORLD);
    rootless(MPI_IN_PLACE, NONE);
}

KEEP void immediate(void) {
    MPI_Request requests[3];
    MPI_Ibcast(out, 2, INT, 1, WORLD, &requests[0]);
    MPI_Ibarrier(WORLD, &requests[1]);
    MPI_Iallreduce(MPI_IN_PLACE, in, 2, INT, MPI_SUM, WORLD, &requests[2]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

KEEP void neighbors(void) {
    MPI_Comm line, ring, star;
    MPI_Request request;
    int left = (rank + 2) % 3, right = (rank + 1) % 3, one = 1;
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    MPI_Neighbor_allgather(out, 2, INT, in, 2, INT, line);
    MPI_Graph_create(WORLD, 3, (int[]){1, 3, 4}, (int[]){1, 0, 2, 1}, 0, &star);
    MPI_Neighbor_alltoall(out, 2, INT, in, 2, INT, star);
    MPI_Dist_graph_create_adjacent(WORLD, 1, &left, &one, 1, &right, &one, MPI_INFO_NULL, 0, &ring);
    MPI_Neighbor_alltoallv(out, counts, places, INT, in, counts, places, INT, ring);
    MPI_Ineighbor_allgather(out, 2, INT, in, 2, INT, ring, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    for (int peer = 0; peer < 3; peer++) pairs[peer] = rank + peer + 1, types[peer] = INT;
    as_root();
    as_leaf();
    among_all();
    in_place();
    immediate();
    neighbors();
    MPI_Finalize();
}
