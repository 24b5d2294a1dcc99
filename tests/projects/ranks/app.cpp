#include <mpi.h>

#include <cstdio>

__attribute__((noinline)) void meet() { MPI_Barrier(MPI_COMM_WORLD); }

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    meet();
    std::puts("42");
    MPI_Finalize();
}
