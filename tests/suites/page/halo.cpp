// Rank 1 waits for rank 0, which assembles for longer. Arguments: milliseconds, and tiny calls,
// or -1 for a crash.
#include <mpi.h>
#include <scorep/SCOREP_User.h>
#include <unistd.h>

#include <cstdlib>

#define KEEP __attribute__((noipa))
#define MARKUP "</script><img src=x onerror=alert(1)><!--"

namespace mesh {
template <class Cell, int Order> struct Grid {};

template <class Grid> KEEP void assemble(Grid &, int milliseconds) {
    usleep(1000 * milliseconds); // </script><img src=y>
}
} // namespace mesh

KEEP void exchange(int rank) {
    static char halo[1000];
    if (rank == 0) MPI_Send(halo, sizeof halo, MPI_CHAR, 1, 7, MPI_COMM_WORLD);
    else MPI_Recv(halo, sizeof halo, MPI_CHAR, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

KEEP void tiny() {}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    mesh::Grid<double, 3> grid;
    for (int step = 0; step < 3; step++) {
        mesh::assemble(grid, rank == 0 ? std::atoi(argv[1]) : 1);
        if (step == 2 && rank == 0 && std::atoi(argv[2]) < 0) std::abort();
        int size;
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        if (size > 1) exchange(rank);
    }
    SCOREP_USER_REGION_BY_NAME_BEGIN(MARKUP, SCOREP_USER_REGION_TYPE_COMMON)
    usleep(50000);
    SCOREP_USER_REGION_BY_NAME_END(MARKUP)
    for (int call = std::atoi(argv[2]); call > 0 && rank == 0; call--) tiny();
    MPI_Finalize();
}
