// Scopes, phases, dynamic regions, parameters and metrics, with an exception and throttled functions.
//@ levels: O0 O2
//@ flags: -Wall -Wextra -pedantic -Werror
//@ scorep-flags: --user
//@ not-stderr: warning
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN EXCLUDE hidden SCOREP_REGION_NAMES_END
//@ tree:
//@   main visits=1
//@     setup visits=1 role=phase
//@       sized(int) visits=2 parameters=n:1,parity:odd items=2
//@         work() visits=2
//@       sized(int) visits=1 parameters=n:2,parity:even items=2
//@         work() visits=1
//@     iteration visits=0 role=dynamic_loop
//@       instance=1 visits=1 parameters=left:2
//@         work() visits=1
//@       instance=2 visits=1 parameters=left:1
//@         work() visits=1
//@     late visits=0 role=user parameters=none
//@       work() visits=1
//@     late visits=1 parameters=found:-5
//@       work() visits=1
//@     throws() visits=1
//@       unwound visits=1
//@         work() visits=1
//@     work() visits=1
//@     marked() visits=30000 throttled=no
//@       inner visits=30000
//@         tiny() visits=10000..29999 throttled=yes
#include <scorep/SCOREP_User.h>

#include "../keep.h"

SCOREP_USER_METRIC_LOCAL(items)

KEEP void work() { effects++; }
KEEP void tiny() { effects++; }

KEEP void sized(int n) {
    SCOREP_USER_PARAMETER_INT64("n", n)
    SCOREP_USER_PARAMETER_STRING("parity", n % 2 ? "odd" : "even")
    SCOREP_USER_METRIC_UINT64(items, n)
    effects += n;
    work();
}

KEEP void throws() {
    SCOREP_USER_REGION("unwound", SCOREP_USER_REGION_TYPE_COMMON)
    work();
    throw 1;
}

KEEP void marked() {
    SCOREP_USER_REGION("inner", SCOREP_USER_REGION_TYPE_COMMON)
    tiny();
}

int main() {
    SCOREP_USER_METRIC_INIT(items, "items", "occ", SCOREP_USER_METRIC_TYPE_UINT64,
                            SCOREP_USER_METRIC_CONTEXT_CALLPATH)
    {
        SCOREP_USER_REGION("setup", SCOREP_USER_REGION_TYPE_PHASE)
        sized(1), sized(2), sized(1);
    }
    for (unsigned left = 2; left; left--) {
        SCOREP_USER_REGION("iteration",
                           SCOREP_USER_REGION_TYPE_DYNAMIC | SCOREP_USER_REGION_TYPE_LOOP)
        SCOREP_USER_PARAMETER_UINT64("left", left)
        work();
    }
    {
        SCOREP_USER_REGION("late", SCOREP_USER_REGION_TYPE_COMMON)
        work();
        SCOREP_USER_PARAMETER_INT64("found", -5)
        work();
    }
    try {
        throws();
    } catch (int) {
    }
    {
        SCOREP_USER_REGION("hidden", SCOREP_USER_REGION_TYPE_COMMON)
        work();
    }
    for (int i = 0; i < 30000; i++) marked();
}
