// A function that is both frequent and short switches itself off, and the results say so.
//@ probes: fast portable
//@ case: default
//@ stderr: throttled
//@ file: throttled.filter \btiny$
//@ tree:
//@   main visits=1
//@     tiny visits=10000..999999 throttled=yes
//@     rare visits=9000
//@     slow visits=12000
//@ case: off
//@ env: SCOREP_THROTTLE=off
//@ not-stderr: throttled
//@ tree:
//@   main visits=1
//@     tiny visits=1000000
//@     rare visits=9000
//@     slow visits=12000
//@ case: included
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN INCLUDE tin? SCOREP_REGION_NAMES_END
//@ total: tiny visits=1000000
//@ case: all-included
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN INCLUDE * SCOREP_REGION_NAMES_END
//@ total: tiny visits=10000..999999 throttled=yes
#include <stdio.h>
#include <time.h>

#include "../keep.h"

KEEP void tiny(void) { effects++; }
KEEP void rare(void) { effects++; }

// Takes at least four microseconds.
KEEP void slow(void) {
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 4000);
}

int main(void) {
    for (int i = 0; i < 1000000; i++) tiny();
    for (int i = 0; i < 9000; i++) rare();
    for (int i = 0; i < 12000; i++) slow();
    printf("%d\n", effects);
}
