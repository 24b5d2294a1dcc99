// A function on the way to MPI is never throttled, however short it is.
//@ mpi: openmpi mpich
//@ ranks: 1
//@ tree:
//@   main visits=1
//@     MPI_Init visits=1
//@     outer visits=100000
//@       my_rank visits=100000
//@         MPI_Comm_rank visits=100000
//@     MPI_Finalize visits=1
#include <mpi.h>

#include "../keep.h"

KEEP int my_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

KEEP void outer(void) { effects += my_rank(); }

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    for (int i = 0; i < 100000; i++) outer();
    MPI_Finalize();
}
