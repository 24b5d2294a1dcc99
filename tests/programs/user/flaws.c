// Each kind of misuse costs one warning with the names, however often it happens.
//@ compilers: gcc
//@ scorep-flags: --user
//@ stderr: regions overlap.*: 'first', 'second'$
//@ stderr: still open at the end.*: 'forgotten'$
//@ stderr: not open on their thread: 'first', 'unknown'$
//@ stderr: entered before its handle was defined
//@ not-stderr: (?s)overlap.*overlap
//@ tree:
//@   main visits=1
//@     first visits=3
//@       second visits=0 interruptions=3
//@     second visits=3
//@       work visits=3
//@     forgotten visits=0 interruptions=1
//@       work visits=1
//@   forgotten visits=1
#include <scorep/SCOREP_User.h>

#include "../keep.h"

#define BEGIN(name) SCOREP_USER_REGION_BY_NAME_BEGIN(name, SCOREP_USER_REGION_TYPE_COMMON)
#define END(name) SCOREP_USER_REGION_BY_NAME_END(name)

KEEP void work(void) { effects++; }

int main(void) {
    SCOREP_USER_REGION_DEFINE(undefined)
    for (int i = 0; i < 3; i++) {
        BEGIN("first") BEGIN("second") END("first")
        work();
        END("second")
    }
    END("first") END("unknown")
    SCOREP_USER_REGION_ENTER(undefined)
    SCOREP_USER_REGION_END(undefined)
    BEGIN("forgotten")
    work();
}
