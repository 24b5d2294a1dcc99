// Heat spreads through a plate whose top edge is hot. With -DWITH_MPI each rank has a strip of it.
#include <stdio.h>
#include <string.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

// A program this small would otherwise be inlined into `main`, which a real one is not.
#define SEPARATE __attribute__((noinline))

enum { ROWS = 300, COLUMNS = 600, STEPS = 1000 };

// The first and last rows belong to the neighbours.
static double plate[ROWS + 2][COLUMNS], next[ROWS + 2][COLUMNS];
static int rank = 0;

// Short and called often, so it will be throttled.
SEPARATE double conductivity(int row) { return row % 50 < 5 ? 0.05 : 0.25; }

SEPARATE void diffuse(void) {
    for (int i = 1; i <= ROWS; i++) {
        double k = conductivity(i);
        for (int j = 1; j < COLUMNS - 1; j++) {
            double around = plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1];
            next[i][j] = plate[i][j] + k * (around - 4 * plate[i][j]);
        }
    }
}

SEPARATE void advance(void) { memcpy(plate[1], next[1], ROWS * sizeof plate[0]); }

#ifdef WITH_MPI
SEPARATE void exchange_edges(void) {
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(plate[1], COLUMNS, MPI_DOUBLE, above, 0, plate[ROWS + 1], COLUMNS, MPI_DOUBLE,
                 below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(plate[ROWS], COLUMNS, MPI_DOUBLE, below, 0, plate[0], COLUMNS, MPI_DOUBLE, above,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
#endif

SEPARATE double total_heat(void) {
    double heat = 0;
    for (int i = 1; i <= ROWS; i++)
        for (int j = 0; j < COLUMNS; j++) heat += plate[i][j];
#ifdef WITH_MPI
    MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
    return heat;
}

int main(void) {
#ifdef WITH_MPI
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
    for (int j = 0; rank == 0 && j < COLUMNS; j++) plate[0][j] = 100;

    for (int step = 1; step <= STEPS; step++) {
#ifdef WITH_MPI
        exchange_edges();
#endif
        diffuse();
        advance();
        if (step % 250 == 0) {
            double heat = total_heat();
            if (rank == 0) printf("step %4d: heat %.1f\n", step, heat);
        }
    }
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
