// ring WORK_MS CALLS: a serial phase, work that the ranks share, and five messages per rank.
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

static volatile int effects;

KEEP void tiny(void) { effects++; }

KEEP void read_input(int rank) {
    if (rank == 0) usleep(400000);
}

KEEP void solve(int milliseconds) { usleep(1000 * milliseconds); }

int main(int count, char **arguments) {
    int rank, size, token = 0;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    read_input(rank);
    solve(atoi(arguments[1]) / size);
    for (int call = atoi(arguments[2]); call > 0; call--) tiny();
    for (int tag = 0; tag < 5; tag++) {
        MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + 1) % size, tag, (rank + size - 1) % size,
                             tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
}
