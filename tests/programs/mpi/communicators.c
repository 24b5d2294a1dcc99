// A message finds its receive in the trace only if both ends give the communicator one id.
//@ mpi: openmpi mpich
//@ ranks: 4
//@ total: MPI_Sendrecv visits=276 bytes_sent=1104 bytes_received=1104
//@ trace: MPI_COMMUNICATION_COMPLETE\nProperty value true
//@ trace: COMM 0 Name: "MPI_COMM_WORLD"
//@ trace: COMM \d+ Name: "MPI_COMM_SELF"
//@ trace: COMM \d+ Name: "halves" <\d+>, Group: "" <\d+>, Parent: "MPI_COMM_WORLD"
//@ trace: Type: COMM_GROUP, .* 2 Members: 3 \("Master thread" <3>\), 1 \(
//@ trace: INTER_COMM \d+
//@ trace: MPI_COLLECTIVE_END 2 \d+ Operation: BCAST, .*Root: SELF, Sent: 8
//@ trace: NON_BLOCKING_COLLECTIVE_COMPLETE 3 \d+ Operation: CREATE_HANDLE
//@ trace: COMM_DESTROY 1 \d+ Communicator: "MPI_COMM_WORLD"
//@ trace: COMM 7\d Name
#include <mpi.h>
#include <stdio.h>

static int rank;

static void shift(MPI_Comm comm) {
    int own, size, is_inter, from;
    if (comm == MPI_COMM_NULL) return;
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &size);
    MPI_Comm_test_inter(comm, &is_inter);
    int to = is_inter ? own : (own + 1) % size;
    MPI_Sendrecv(&rank, 1, MPI_INT, to, 0, &from, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
}

static void shift_and_free(MPI_Comm comm) {
    shift(comm);
    if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
    MPI_Comm made, halves, grid, inter;
    MPI_Group world, ends;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    shift(MPI_COMM_SELF);

    // Rank 0 makes one more than the others, so that counting alone would put it out of step.
    if (rank == 0) {
        MPI_Comm_dup(MPI_COMM_SELF, &made);
        MPI_Comm_free(&made);
    }
    for (int i = 0; i < 60; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &made);
        shift_and_free(made);
    }
    MPI_Comm_idup(MPI_COMM_WORLD, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    shift_and_free(made);

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &halves);
    if (rank == 3) MPI_Comm_set_name(halves, "halves");
    shift(halves);

    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 2, (int[]){3, 0}, &ends);
    MPI_Comm_create(MPI_COMM_WORLD, ends, &made);
    shift_and_free(made);
    if (rank % 3 == 0) {
        MPI_Comm_create_group(MPI_COMM_WORLD, ends, 7, &made);
        shift_and_free(made);
    }

    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 2}, (int[]){1, 0}, 1, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &made);
    shift_and_free(made);
    shift_and_free(grid);

    MPI_Intercomm_create(halves, 0, MPI_COMM_WORLD, 3 - rank % 2, 9, &inter);
    int value = rank, root = rank % 2 ? 0 : rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Bcast(&value, 1, MPI_INT, root, inter);
    MPI_Comm_dup(inter, &made);
    shift_and_free(made);
    MPI_Intercomm_merge(inter, rank % 2, &made);
    shift_and_free(made);
    shift_and_free(inter);
    printf("%d\n", value);
    MPI_Finalize();
}
