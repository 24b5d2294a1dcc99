// Built without probes. Rank 1 does twice the work.
#include <mpi.h>
#include <time.h>

static volatile double sum;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

__attribute__((noinline)) void work(double seconds) {
    for (double end = now() + seconds; now() < end;)
        for (int term = 0; term < 1000000; term++) sum += term;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 3; step++) {
        work(0.2 * (rank + 1));
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
