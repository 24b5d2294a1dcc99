// Recording stops for all threads, and regions may begin and end meanwhile.
//@ flags: -fopenmp
//@ scorep-flags: --user
//@ stderr: cannot be switched inside a parallel region
//@ trace: MEASUREMENT_ON_OFF 0 \d+ Mode: OFF\nMEASUREMENT_ON_OFF 0 \d+ Mode: ON\nENTER 0 \d+ Region: "after"
//@ tree on Master thread:
//@   main visits=1
//@     before visits=1
//@       team visits=1
//@         !$omp parallel @* visits=1
//@           work visits=1
//@           ...
//@       stop visits=1
//@     MEASUREMENT OFF visits=1 ms=30..
//@     after visits=1
//@       resume visits=1
//@       team visits=1
//@         !$omp parallel @* visits=1
//@           work visits=1
//@           ...
//@ total: work visits=4
#include <scorep/SCOREP_User.h>
#include <unistd.h>

#include "../keep.h"

KEEP void work(void) { effects++; }

KEEP void team(int switches) {
#pragma omp parallel num_threads(switches ? 2 : 3)
    {
        if (switches) {
            SCOREP_RECORDING_OFF()
        }
        work();
    }
}

KEEP void stop(void) { SCOREP_RECORDING_OFF() effects++; }
KEEP void resume(void) { SCOREP_RECORDING_ON() effects++; }

int main(void) {
    SCOREP_USER_REGION_BY_NAME_BEGIN("before", SCOREP_USER_REGION_TYPE_COMMON)
    team(1);
    stop();
    SCOREP_USER_REGION_BY_NAME_END("before")
    int was_on = SCOREP_RECORDING_IS_ON();
    team(0);
    usleep(30000);
    SCOREP_USER_REGION_BY_NAME_BEGIN("after", SCOREP_USER_REGION_TYPE_COMMON)
    resume();
    team(1);
    SCOREP_USER_REGION_BY_NAME_END("after")
    return was_on;
}
