// Regions by handle, by name and for a function, among the probes of the functions around and inside.
//@ levels: O0 O2
//@ flags: -Wall -Wextra -pedantic -Werror
//@ not-stderr: warning
//@ case: enabled
//@ scorep-flags: --user
//@ tree:
//@   main visits=1
//@     solve visits=1 paradigm=user file=regions.c line=${solve}
//@       step visits=3 paradigm=compiler
//@         step visits=3 paradigm=user
//@           work visits=3
//@       odd visits=1 line=none
//@       even visits=2
//@     prepared visits=2
//@ case: disabled
//@ tree:
//@   main visits=1
//@     step visits=3 paradigm=compiler
//@       work visits=3
#include <scorep/SCOREP_User.h>

#include "../keep.h"

KEEP void work(void) { effects++; }

KEEP void step(void) {
    SCOREP_USER_FUNC_BEGIN()
    work();
    SCOREP_USER_FUNC_END()
}

int main(void) {
    SCOREP_USER_REGION_DEFINE(solve)
    SCOREP_USER_REGION_DEFINE(prepared)
    SCOREP_USER_REGION_INIT(prepared, "prepared", SCOREP_USER_REGION_TYPE_COMMON)
    SCOREP_USER_REGION_BEGIN(solve, "solve", SCOREP_USER_REGION_TYPE_COMMON) // <- solve
    for (int i = 0; i < 3; i++) {
        step();
        SCOREP_USER_REGION_BY_NAME_BEGIN(i % 2 ? "odd" : "even", SCOREP_USER_REGION_TYPE_LOOP);
        SCOREP_USER_REGION_BY_NAME_END(i % 2 ? "odd" : "even");
    }
    SCOREP_USER_REGION_END(solve)
    for (int i = 0; i < 2; i++) {
        SCOREP_USER_REGION_ENTER(prepared)
        SCOREP_USER_REGION_END(prepared)
    }
}
