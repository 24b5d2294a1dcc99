// Only patterns that start with MPI_ touch MPI calls, and none drops a message.
//@ mpi: openmpi
//@ case: named
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN
//@     EXCLUDE MPI_Comm_* MPI_Iprobe MPI_Sendrecv MPI_Send
//@     INCLUDE MPI_Comm_size
//@   SCOREP_REGION_NAMES_END
//@ stderr: ^[^\n]*stay recorded despite the filter: 'MPI_Sendrecv'\n  help: [^\n]*\nscorep: results in [^\n]*\n$
//@ tree:
//@   main visits=2
//@     MPI_Init visits=2
//@     MPI_Comm_size visits=2
//@     MPI_Sendrecv visits=2 bytes_sent=8
//@     MPI_Finalize visits=2
//@ case: everything
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN
//@     EXCLUDE *
//@   SCOREP_REGION_NAMES_END
//@ not-stderr: warning
//@ tree:
//@   MPI_Init visits=2
//@   MPI_Comm_rank visits=2
//@   MPI_Comm_size visits=2
//@   MPI_Comm_dup visits=2
//@   MPI_Iprobe visits=2
//@   MPI_Sendrecv visits=2 bytes_sent=8
//@   MPI_Finalize visits=2
#include <mpi.h>

int main(int argc, char **argv) {
    int rank, size, other;
    MPI_Comm copy;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Iprobe(1 - rank, 1, copy, &other, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 0, &other, 1, MPI_INT, 1 - rank, 0, copy, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
