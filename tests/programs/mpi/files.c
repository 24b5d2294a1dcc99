// Bytes are those that the status reports, and count where the operation completes.
//@ mpi: openmpi mpich
//@ ignore: MPI_Barrier
//@ tree:
//@   main visits=2
//@     ...
//@     writing
//@       MPI_File_open visits=2 role=file_io_metadata
//@       MPI_File_write_at io_bytes_written=8 io_bytes_read=0 role=file_io
//@       MPI_File_write_at_all io_bytes_written=16
//@       MPI_File_iwrite_at io_bytes_written=0
//@       MPI_Wait io_bytes_written=24 bytes_sent=0
//@       MPI_File_write_at_all_begin io_bytes_written=0
//@       MPI_File_write_at_all_end io_bytes_written=32
//@       MPI_File_close visits=2
//@     reading
//@       MPI_File_open visits=4
//@       MPI_File_read io_bytes_read=40
//@       MPI_File_read_all io_bytes_read=48
//@       MPI_File_iread
//@       MPI_Wait io_bytes_read=56
//@       MPI_File_read_at io_bytes_read=16
//@       MPI_File_close visits=2
//@ trace: IO_PARADIGM 0 Identification: "MPI-IO"
//@ trace: IO_REGULAR_FILE 0 Name: ".*/.*/values"
//@ trace: IO_HANDLE 0 .*Communicator: "MPI_COMM_WORLD"
//@ trace: IO_CREATE_HANDLE 1 \d+ .*Access Mode: WRITE_ONLY, Creation Flags: \{CREATE\}
//@ trace: IO_OPERATION_BEGIN 0 \d+ .*Mode: WRITE, Operation Flags: \{COLLECTIVE\}, Bytes Request: 8,
//@ trace: IO_DELETE_FILE 0 \d+ I/O Paradigm: "MPI-IO" <0>, File: .*<0>
#include <mpi.h>
#include <stdio.h>

#include "../keep.h"

static int rank, values[16] = {1, 2, 3, 4};

KEEP void writing(void) {
    MPI_File file;
    MPI_Request request;
    MPI_Offset start = 40 * rank;
    MPI_File_open(MPI_COMM_WORLD, "values", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, start, values, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_write_at_all(file, start + 4, values, 2, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iwrite_at(file, start + 12, values, 3, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_at_all_begin(file, start + 24, values, 4, MPI_INT);
    MPI_File_write_at_all_end(file, values, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

KEEP void reading(void) {
    MPI_File file;
    MPI_Request request;
    MPI_Status status;
    int failed = MPI_File_open(MPI_COMM_SELF, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_open(MPI_COMM_WORLD, "values", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read(file, values, 5, MPI_INT, &status);
    MPI_File_read_all(file, values, 6, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iread(file, values, 7, MPI_INT, &request);
    MPI_Wait(&request, &status);
    // The file ends after two of them.
    MPI_File_read_at(file, 72, values, 16, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    printf("%d %d %d\n", failed != MPI_SUCCESS, values[0], values[1]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    writing();
    MPI_Barrier(MPI_COMM_WORLD);
    reading();
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) MPI_File_delete("values", MPI_INFO_NULL);
    MPI_Finalize();
}
