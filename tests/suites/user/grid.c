// Two ranks of two threads place themselves in a grid. One region is never closed;
// with an argument, only on the second rank.
#include <mpi.h>
#include <omp.h>
#include <scorep/SCOREP_User.h>

int main(int argc, char **argv) {
    int rank;
    SCOREP_USER_REGION_BY_NAME_BEGIN("whole", SCOREP_USER_REGION_TYPE_COMMON)
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(grid, "mesh <&>", 2)
    SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(grid, 2, 1, "x")
    SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(grid, 3, 0, "y")
    SCOREP_USER_CARTESIAN_TOPOLOGY_INIT(grid)
#pragma omp parallel num_threads(2)
    {
        SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(grid, 2, 1 - rank, 2 * omp_get_thread_num())
    }
    SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(grid, 2, 0, 3)
    MPI_Finalize();
    SCOREP_USER_REGION_BY_NAME_END("whole")
    if (argc == 1 || rank == 1) {
        SCOREP_USER_REGION_BY_NAME_BEGIN("forgotten", SCOREP_USER_REGION_TYPE_COMMON)
    }
}
