// All arguments reach the MPI function with the most of them, and its result comes back. The
// stand-in needs no MPI for the processor.
//@ compilers: gcc
//@ scorep-flags: --mpp=mpi
//@ plain-library: parts/mpi_stand_in.c
//@ tree:
//@   main visits=1
//@     MPI_Init visits=1
//@     MPI_Rget_accumulate visits=1
//@     MPI_Finalize visits=1
#include <stdio.h>

int MPI_Init(int *, char ***), MPI_Finalize(void);
int MPI_Rget_accumulate(long, int, long, long, int, long, int, long, int, long, long, long, long);

int main(void) {
    MPI_Init(NULL, NULL);
    printf("%d\n", MPI_Rget_accumulate(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13));
    return MPI_Finalize();
}
