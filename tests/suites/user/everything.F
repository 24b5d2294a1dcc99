! Valid in both fixed and free form.
#include "scorep/SCOREP_User.inc"
#define COMMON_ SCOREP_USER_REGION_TYPE_COMMON
#define REAL_ SCOREP_USER_METRIC_TYPE_DOUBLE
      subroutine step(n)
      implicit none
      integer n
      SCOREP_USER_FUNC_DEFINE()
      SCOREP_USER_PARAMETER_DEFINE(p)
      SCOREP_USER_PARAMETER_DEFINE(q)
      SCOREP_USER_METRIC_LOCAL(m)
      SCOREP_USER_FUNC_BEGIN("step")
      SCOREP_USER_PARAMETER_INT64(p, "n", n)
      SCOREP_USER_PARAMETER_STRING(q, "how", "fast  ")
      SCOREP_USER_METRIC_INIT(m, "items", "kg", REAL_, 1)
      SCOREP_USER_METRIC_DOUBLE(m, 1.5)
      SCOREP_USER_FUNC_END()
      n = n + 0
      end

      program everything
      implicit none
      SCOREP_USER_REGION_DEFINE(one)
      SCOREP_USER_REGION_DEFINE(two)
      SCOREP_USER_REWIND_DEFINE(point)
      SCOREP_USER_CARTESIAN_TOPOLOGY_DEFINE(grid)
      character(len=20) padded
      integer i, n, at(1)
      logical is_on
      padded = "solve"
      at = 2
      SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(grid, "line", 1)
      SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(grid, 3, .true., "x")
      SCOREP_USER_CARTESIAN_TOPOLOGY_INIT(grid)
      SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(grid, 1, at)
      SCOREP_USER_REGION_BEGIN(one,"solve",SCOREP_USER_REGION_TYPE_LOOP)
      SCOREP_USER_REWIND_POINT(point, "point")
      do i = 1, 2
        n = -7
        call step(n)
      end do
      SCOREP_USER_REWIND_CHECK(point, .false.)
      SCOREP_USER_REGION_END(one)
      SCOREP_USER_REGION_INIT(two, padded, COMMON_)
      SCOREP_USER_REGION_ENTER(two)
      SCOREP_USER_REGION_END(two)
      SCOREP_USER_REGION_BY_NAME_BEGIN(padded, COMMON_)
      SCOREP_USER_REGION_BY_NAME_END("solve")
      SCOREP_RECORDING_OFF()
      call step(n)
      SCOREP_RECORDING_ON()
      SCOREP_RECORDING_IS_ON(is_on)
      print '(L1)', is_on
      end
