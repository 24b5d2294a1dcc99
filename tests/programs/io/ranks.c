// What MPI and OpenMP allocate, read and write for themselves does not show.
//@ mpi: openmpi mpich
//@ env: SCOREP_IO_POSIX=true
//@ env: SCOREP_MEMORY_RECORDING=true
//@ flags: -fopenmp -fno-builtin
//@ tree:
//@   main
//@     MPI_Init
//@     open visits=2 parameters=file:/dev/null
//@     !$omp parallel @*
//@       write visits=4 io_bytes_written=12
//@       malloc visits=4 bytes_leaked=20
//@       !$omp implicit barrier @*
//@     MPI_File_open
//@     MPI_File_write_at io_bytes_written=6
//@     MPI_File_close
//@     MPI_Finalize
#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int sink = open("/dev/null", O_WRONLY);
#pragma omp parallel num_threads(2)
    if (write(sink, "abc", 3) != 3 || !malloc(5)) abort();
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "values", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 0, "abc", 3, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Finalize();
}
