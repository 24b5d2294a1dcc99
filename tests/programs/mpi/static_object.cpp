// MPI starts before main and ends after it.
//@ mpi: openmpi mpich
//@ total: MPI_Init visits=2
//@ total: MPI_Allreduce visits=2 bytes_sent=16
//@ total: MPI_Finalize visits=2
//@ total: main visits=2
//@ not-stderr: warning
#include <mpi.h>

static struct Environment {
    Environment() { MPI_Init(nullptr, nullptr); }
    ~Environment() {
        int one = 1, sum;
        MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        MPI_Finalize();
    }
} environment;

int main() {}
