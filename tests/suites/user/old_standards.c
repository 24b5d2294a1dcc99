/* The macros that could need more than C89 or C++98. */
#include <scorep/SCOREP_User.h>

int main(void) {
    SCOREP_USER_FUNC_BEGIN()
    SCOREP_USER_PARAMETER_UINT64("n", 1)
    {
        SCOREP_USER_REGION("scope", SCOREP_USER_REGION_TYPE_COMMON)
        SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(grid, "grid", 2)
        SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(grid, 2, 0, 0)
    }
    SCOREP_USER_FUNC_END()
    return SCOREP_RECORDING_IS_ON();
}
