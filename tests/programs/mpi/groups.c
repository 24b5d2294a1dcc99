// SCOREP_MPI_ENABLE_GROUPS chooses the calls. The ranks merge whatever it says.
//@ mpi: openmpi mpich
//@ case: collectives
//@ env: SCOREP_MPI_ENABLE_GROUPS=COLL,type
//@ tree:
//@   main visits=2 bytes_sent=0 bytes_received=0
//@     MPI_Type_size visits=2
//@     MPI_Iallreduce visits=2
//@     MPI_Waitall visits=2 bytes_sent=16 bytes_received=16
//@ case: none
//@ env: SCOREP_MPI_ENABLE_GROUPS=none
//@ tree:
//@   main visits=2 bytes_sent=0 bytes_received=0
#include <mpi.h>

int main(int argc, char **argv) {
    int rank, size, sum, other, matched;
    MPI_Message message;
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_size(MPI_INT, &size);
    MPI_Irecv(&other, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[2]);
    MPI_Send(&rank, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD);
    MPI_Mprobe(1 - rank, 1, MPI_COMM_WORLD, &message, statuses);
    MPI_Imrecv(&matched, 1, MPI_INT, &message, &requests[3]);
    MPI_Waitall(4, requests, statuses);
    MPI_Finalize();
}
