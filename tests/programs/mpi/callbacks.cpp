// An error handler may throw, and MPI_Finalize may come from a static destructor. An attribute's
// callback in MPI_Finalize may still wait for a rank that is already there.
//@ mpi: openmpi mpich
//@ total: MPI_Init visits=2
//@ total: MPI_Initialized visits=2
//@ total: MPI_Barrier visits=2
//@ total: MPI_Finalize visits=2
//@ total: MPI_Allreduce visits=2 bytes_sent=16
//@ total: MPI_Ssend visits=1 bytes_sent=4
//@ tree on MPI Rank 0:
//@   ...
//@   main
//@     ...
//@     fail()
//@       ...
//@       MPI_Comm_call_errhandler visits=1
//@         ...
//@     MPI_Allreduce visits=1
//@ env: SCOREP_MPI_ENABLE_GROUPS=default,err
#include <mpi.h>

#include <cstdio>

#include "../keep.h"

static int rank;

static int say_goodbye(MPI_Comm, int, void *, void *) {
    return MPI_Ssend(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

static struct Environment {
    Environment() { MPI_Init(nullptr, nullptr); }
    ~Environment() {
        int other;
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 1) MPI_Recv(&other, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Finalize();
    }
} environment;

static void throw_code(MPI_Comm *, int *code, ...) { throw *code; }

KEEP void fail() {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(throw_code, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_OTHER);
}

int main() {
    int key, sum;
    MPI_Initialized(&key);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_goodbye, &key, nullptr);
    if (rank == 0) MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
    try {
        fail();
    } catch (int) {
        std::fputs("caught\n", stdout);
    }
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}
