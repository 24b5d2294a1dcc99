// Each rank leaves values that are its own. A receive comes 25 ms after its send, which is more than
// a loaded machine adds to the error of a clock's offset.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { MESSAGE = 100000 };

__attribute__((noipa)) void step(void) {}
__attribute__((noipa)) void on_odd_ranks(void) {}

int main(int argc, char **argv) {
    static char sent[2 * MESSAGE], received[2 * MESSAGE];
    int rank, size, level, sum;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank % 2) on_odd_ranks();
#pragma omp parallel num_threads(2)
    for (int i = 0; i <= rank; i++) step();

    // The even and the odd ranks, in descending order.
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    int own;
    MPI_Comm_rank(half, &own);
    int next = (own + 1) % (size / 2), previous = (own + size / 2 - 1) % (size / 2);
    MPI_Request request;
    MPI_Isend(sent, MESSAGE + rank, MPI_CHAR, next, 0, half, &request);
    MPI_Probe(previous, 0, half, MPI_STATUS_IGNORE);
    usleep(25000);
    MPI_Recv(received, sizeof received, MPI_CHAR, previous, 0, half, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d\n", sum);
    MPI_Finalize();
}
