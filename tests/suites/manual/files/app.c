// The `app` of the manual. It uses MPI, OpenMP and OpenACC if the compiler offers them.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#if __has_include(<mpi.h>)
#include <mpi.h>
#define HAS_MPI
#endif

enum { CELLS = 1000 };

__attribute__((noinline)) void update(double *cells) {
#ifdef CRASH
    cells = NULL;
#endif
#ifdef _OPENACC
#pragma acc parallel loop copy(cells[:CELLS])
#else
#pragma omp parallel for
#endif
    for (int i = 0; i < CELLS; i++) cells[i] += 2;
    usleep(10000);
}

__attribute__((noinline)) void solve(double *cells) {
    for (int step = 0; step < 21; step++) update(cells);
}

int main(void) {
    double *cells = calloc(CELLS, sizeof *cells);
#ifdef HAS_MPI
    MPI_Init(NULL, NULL);
#endif
    solve(cells);
#ifdef HAS_MPI
    MPI_Allreduce(MPI_IN_PLACE, cells, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Finalize();
#endif
    printf("%g\n", cells[0]);
    free(cells);
}
