// Under MPI_THREAD_MULTIPLE each event lies on the thread that caused it.
//@ mpi: openmpi mpich
//@ flags: -fopenmp
//@ total: MPI_Isend visits=300 bytes_sent=2400
//@ total: MPI_Waitall visits=300 bytes_received=2400
//@ tree on MPI Rank 1/OMP thread 2:
//@   main visits=0
//@     !$omp parallel @threads.c:${team}
//@       ...
//@       exchange visits=1
//@         MPI_Comm_dup visits=1
//@         MPI_Irecv visits=50
//@         MPI_Isend visits=50 bytes_sent=600
//@         MPI_Waitall visits=50 bytes_received=600
//@         MPI_Comm_free visits=1
//@     ...
//@ trace: MPI_COMMUNICATION_COMPLETE\nProperty value true
#include <mpi.h>
#include <omp.h>

#include "../keep.h"

KEEP void exchange(MPI_Comm parent, int peer, int count) {
    int out[3] = {0}, in[3];
    MPI_Comm own;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Comm_dup(parent, &own);
    for (int i = 0; i < 50; i++) {
        MPI_Irecv(in, 3, MPI_INT, peer, MPI_ANY_TAG, own, &requests[0]);
        MPI_Isend(out, count, MPI_INT, peer, i, own, &requests[1]);
        MPI_Waitall(2, requests, statuses);
    }
    MPI_Comm_free(&own);
}

int main(int argc, char **argv) {
    int provided, rank;
    MPI_Comm parents[3];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 3; i++) MPI_Comm_dup(MPI_COMM_WORLD, &parents[i]);
#pragma omp parallel num_threads(3) // <- team
    exchange(parents[omp_get_thread_num()], 1 - rank, omp_get_thread_num() + 1);
    MPI_Finalize();
}
