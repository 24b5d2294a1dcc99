// Prints the nanoseconds that a message of one byte takes between two ranks, or, given an
// argument, that two readings of the time-stamp counter take.
#include <mpi.h>
#include <stdio.h>
#include <x86intrin.h>

enum { BATCHES = 41, ROUND_TRIPS = 10000 };

int main(int argc, char **argv) {
    int rank;
    char byte = 0;
    double best = 1e9;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    // The best batch is the one that nothing else on the machine disturbed.
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = MPI_Wtime();
        for (int i = 0; argc > 1 && i < 2 * ROUND_TRIPS; i++) {
            __asm__ volatile("" : : "r"(__rdtsc()), "r"(__rdtsc()));
        }
        for (int i = 0; argc == 1 && i < ROUND_TRIPS; i++) {
            if (rank == 0) MPI_Send(&byte, 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(&byte, 1, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            if (rank == 1) MPI_Send(&byte, 1, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        }
        double seconds = MPI_Wtime() - start;
        if (seconds < best) best = seconds;
    }
    if (rank == 0) printf("%f\n", best * 1e9 / (2 * ROUND_TRIPS));
    MPI_Finalize();
}
