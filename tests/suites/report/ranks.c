// Four ranks with the one fault that the argument names. Work is sleep, so that load changes little.
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define WORLD MPI_COMM_WORLD

static int rank, size;
static double value;

KEEP void relax(int ms) { usleep(1000 * ms); }
KEEP void assemble(int ms) { usleep(1000 * ms); }
KEEP void read_mesh(int ms) { usleep(1000 * ms); }
KEEP void sweep(int ms) { usleep(1000 * ms); }

KEEP void bump(void) { value++; }

KEEP void residual(void) { MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, WORLD); }
KEEP void pass_to(int other) { MPI_Send(&value, 1, MPI_DOUBLE, other, 0, WORLD); }
KEEP void take_from(int other) { MPI_Recv(&value, 1, MPI_DOUBLE, other, 0, WORLD, MPI_STATUS_IGNORE); }

KEEP void poll_for(int other) {
    for (int has_come = 0; !has_come;) MPI_Iprobe(other, 0, WORLD, &has_come, MPI_STATUS_IGNORE);
    take_from(other);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    const char *fault = argv[1];
    if (!strcmp(fault, "balanced")) {
        relax(3000);
    } else if (!strcmp(fault, "imbalance")) {
        for (int step = 0; step < 2; step++) {
            relax(rank == 2 ? 600 : 200);
            residual();
        }
    } else if (!strcmp(fault, "late-sender")) {
        assemble(rank == 0 ? 900 : 100);
        for (int other = 1; other < size && rank == 0; other++) pass_to(other);
        if (rank > 0) take_from(0);
        relax(300);
    } else if (!strcmp(fault, "slow-worker")) {
#pragma omp parallel num_threads(2)
        relax(rank == 2 && omp_get_thread_num() == 1 ? 1000 : 200);
    } else if (!strcmp(fault, "polling")) {
        assemble(rank == 0 ? 600 : 50);
        if (rank == 0) pass_to(1);
        if (rank == 1) poll_for(0);
    } else if (!strcmp(fault, "pipeline")) {
        if (rank > 0) take_from(rank - 1);
        sweep(300);
        if (rank < size - 1) pass_to(rank + 1);
    } else if (!strcmp(fault, "tiny-messages")) {
        relax(20);
        for (int cell = 0; cell < 100000; cell++) rank % 2 ? take_from(rank - 1) : pass_to(rank + 1);
    } else if (!strcmp(fault, "serial-phase")) {
        if (rank == 0) read_mesh(800);
        MPI_Bcast(&value, 1, MPI_DOUBLE, 0, WORLD);
        relax(300);
    } else if (!strcmp(fault, "throttled")) {
        for (int call = 0; call < (rank ? 5 : 1000000); call++) bump();
    } else if (!strcmp(fault, "crash")) {
        relax(200);
        if (rank == 1) abort();
    }
    residual();
    MPI_Finalize();
}
