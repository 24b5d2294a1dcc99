// A library with MPI's names and an ABI of its own. Its handles are not addresses.
#ifdef LIBRARY
int PMPI_Comm_rank(long communicator, int *rank) { return *rank = 0, communicator != 5; }
int MPI_Init(int *argc, char ***argv) { return argc || argv; }
int MPI_Send(void *buffer, int count, long type, int to, int tag, long communicator) {
    return count + type + to + tag + communicator;
}
int MPI_Finalize(void) { return 0; }
#else
#include <stdio.h>
int MPI_Init(int *, char ***), MPI_Send(void *, int, long, int, int, long), MPI_Finalize(void);

int main(void) {
    MPI_Init(NULL, NULL);
    printf("%d\n", MPI_Send(NULL, 1, 2, 3, 4, 5));
    return MPI_Finalize();
}
#endif
