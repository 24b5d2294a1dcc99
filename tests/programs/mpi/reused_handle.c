// An attribute's callback may use the communicator that is being freed. The next one to get its
// handle has other members.
//@ mpi: openmpi mpich
//@ total: MPI_Barrier visits=2
//@ total: MPI_Allreduce visits=2 bytes_sent=8 bytes_received=8
//@ trace: Operation: BARRIER, Communicator: "doomed"
#include <mpi.h>
#include <stdio.h>

static int meet(MPI_Comm comm, int key, void *value, void *state) {
    // No tail call, so that the call is seen to come from the executable.
    return MPI_Barrier(comm) == MPI_SUCCESS ? MPI_SUCCESS : MPI_ERR_OTHER;
}

int main(int argc, char **argv) {
    int rank, key, sum;
    MPI_Comm both, alone;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, meet, &key, NULL);
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &both);
    MPI_Comm_set_name(both, "doomed");
    MPI_Comm_set_attr(both, key, NULL);
    MPI_Comm_free(&both);
    MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &alone);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, alone);
    printf("%d\n", sum);
    MPI_Finalize();
}
