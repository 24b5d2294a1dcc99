#include <stdio.h>

int PMPI_Comm_rank(long communicator, int *rank) { return *rank = 0, communicator != 5; }
int MPI_Init(int *argc, char ***argv) { return argc || argv; }
int MPI_Finalize(void) { return 0; }

int MPI_Rget_accumulate(long a, int b, long c, long d, int e, long f, int g, long h, int i, long j,
                        long k, long l, long m) {
    return printf("%ld %d %ld %ld %d %ld %d %ld %d %ld %ld %ld %ld\n", a, b, c, d, e, f, g, h, i, j, k, l, m);
}
