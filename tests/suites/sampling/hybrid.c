#include <mpi.h>
#include <scorep/SCOREP_User.h>
#include <stdio.h>

#include "burn.h"

static volatile int effects;

KEEP void kernel(void) { BURN(30) }
KEEP void in_task(void) { BURN(20) }
KEEP void in_region(void) { BURN(20) }
KEEP void brief(void) { BURN(0.2) }

KEEP void solve(void) {
#pragma omp parallel num_threads(2)
    {
        kernel();
#pragma omp single
#pragma omp task
        {
            in_task();
            effects = 1;
        }
    }
    effects = 1;
}

KEEP void exchange(void) {
    int value = 0, flag;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
    effects = value;
}

/* The calls come more often than the samples. */
KEEP void iterate(void) {
    for (int step = 0; step < 400; step++) {
        brief();
        exchange();
    }
}

KEEP void begin_phase(void) { SCOREP_USER_REGION_BY_NAME_BEGIN("phase", SCOREP_USER_REGION_TYPE_COMMON) effects = 1; }
KEEP void end_phase(void) { SCOREP_USER_REGION_BY_NAME_END("phase") effects = 1; }

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    solve();
    BURN(10)
    iterate();
    begin_phase();
    in_region();
    end_phase();
    MPI_Finalize();
    if (rank == 0) puts("42");
}
