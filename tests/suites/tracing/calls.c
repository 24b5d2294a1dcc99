// Makes as many calls as its argument says. Built with MPI, it makes them before MPI_Init.
#include <stdlib.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

__attribute__((noinline)) void step(void) { __asm__ volatile(""); }

int main(int argc, char **argv) {
    for (long left = atol(argv[1]); left; left--) step();
#ifdef WITH_MPI
    if (argc > 2) return 0;
    MPI_Init(&argc, &argv);
    MPI_Finalize();
#endif
}
