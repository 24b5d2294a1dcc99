// The profile counts every poll. The trace has one interval for each function in a spin.
//@ mpi: openmpi mpich
//@ tree on MPI Rank 0:
//@   main
//@     ...
//@     spin
//@       MPI_Test visits=3000
//@       MPI_Iprobe visits=2000
//@       MPI_Testsome visits=1000
//@       MPI_Send visits=1
//@       MPI_Wait visits=1 bytes_received=4
//@ case: folded
//@ trace: ENTER 0 \d+ Region: "MPI_Test" <\d+>\n.*"Polls" <\d+>; UINT64; 3000\)
//@ trace: ENTER 0 \d+ Region: "MPI_Iprobe" <\d+>\n.*"Polls" <\d+>; UINT64; 2000\)
//@ trace: LOCATION 0 .*# Events: \d\d,
//@ case: each
//@ env: SCOREP_MPI_ENABLE_GROUPS=default,xreqtest
//@ trace: MPI_REQUEST_TEST 0
#include <mpi.h>

#include "../keep.h"

static int value;

KEEP void spin(MPI_Request *request) {
    int flag, index;
    MPI_Status status;
    for (int i = 0; i < 1000; i++) MPI_Test(request, &flag, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2000; i++) {
        MPI_Test(request, &flag, MPI_STATUS_IGNORE);
        MPI_Iprobe(1, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < 1000; i++) MPI_Testsome(1, request, &flag, &index, &status);
    MPI_Send(&flag, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int rank;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        MPI_Irecv(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
        spin(&request);
    } else {
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
