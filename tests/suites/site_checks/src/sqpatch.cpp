// Two ranks that compute, and that wait for each other in every way that the sites' patterns name.
#define OMPI_SKIP_MPICXX
#include <cstdio>
#include <mpi.h>

#include "momentumAndEnergyIAD.hpp"

__attribute__((noinline)) void exchange(int rank) {
    int value = 0;
    // Only with samples of its own does a caller of MPI make the score's COM row.
    volatile double sum = 0;
    for (double end = cpu_seconds() + 0.01; cpu_seconds() < end;)
        for (int i = 0; i < 100000; i++) sum = sum + i;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Send(&value, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);
        usleep(40000);
        MPI_Send(&value, 1, MPI_INT, 1, 2, MPI_COMM_WORLD);
        MPI_Ssend(&value, 1, MPI_INT, 1, 3, MPI_COMM_WORLD);
    } else {
        // A late sender, in the wrong order; then a late receiver.
        MPI_Recv(&value, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        usleep(40000);
        MPI_Recv(&value, 1, MPI_INT, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
    int rank, provided, total = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 5; step++) {
        momentumAndEnergyIAD();
#pragma acc parallel loop reduction(+ : total)
        for (int i = 0; i < 10; i++) total += i;
        exchange(rank);
    }
    if (rank == 0) std::printf("Total: %d\n", total);
    MPI_Finalize();
}
