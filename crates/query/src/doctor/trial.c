/* Valid as C and as C++. Each thread of each rank calls `work` three times. */
#ifdef WITH_MPI
#include <mpi.h>
#endif

void work(void) {}

int main(void) {
#ifdef WITH_MPI
    MPI_Init(0, 0);
    MPI_Barrier(MPI_COMM_WORLD);
#endif
#pragma omp parallel num_threads(2)
    {
        work();
        work();
        work();
    }
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
