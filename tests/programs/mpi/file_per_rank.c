// Files that ranks open on MPI_COMM_SELF are not one file.
//@ mpi: openmpi mpich
//@ total: MPI_File_write visits=2 io_bytes_written=8
//@ trace: IO_OPERATION_BEGIN 0 \d+ Handle: "[^"]*part-0"
//@ trace: IO_OPERATION_BEGIN 1 \d+ Handle: "[^"]*part-1"
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, mode = MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE;
    char name[32];
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(name, sizeof name, "part-%d", rank);
    MPI_File_open(MPI_COMM_SELF, name, mode, MPI_INFO_NULL, &file);
    MPI_File_write(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Finalize();
}
