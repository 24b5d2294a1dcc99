// Prints the nanoseconds that one visit of a user region takes, in the way that the argument
// names. With `clock` it is two readings of the time-stamp counter.
#include <string.h>

#include <scorep/SCOREP_User.h>

#include "batches.h"

__attribute__((noinline)) void handle_batch(void) {
    SCOREP_USER_REGION_DEFINE(region)
    for (int i = 0; i < BATCH; i++) {
        SCOREP_USER_REGION_BEGIN(region, "region", SCOREP_USER_REGION_TYPE_COMMON)
        SCOREP_USER_REGION_END(region)
    }
}

__attribute__((noinline)) void nested_batch(void) {
    SCOREP_USER_REGION_DEFINE(outer)
    SCOREP_USER_REGION_DEFINE(inner)
    for (int i = 0; i < BATCH; i += 2) {
        SCOREP_USER_REGION_BEGIN(outer, "outer", SCOREP_USER_REGION_TYPE_COMMON)
        SCOREP_USER_REGION_BEGIN(inner, "inner", SCOREP_USER_REGION_TYPE_COMMON)
        SCOREP_USER_REGION_END(inner)
        SCOREP_USER_REGION_END(outer)
    }
}

__attribute__((noinline)) void fresh_batch(void) {
    for (int i = 0; i < BATCH; i++) {
        __attribute__((unused)) struct SCOREP_User_Region *region = NULL;
        SCOREP_USER_REGION_BEGIN(region, "fresh", SCOREP_USER_REGION_TYPE_COMMON)
        SCOREP_USER_REGION_END(region)
    }
}

int main(int argc, char **argv) {
    void (*batch)(void) = handle_batch;
    if (argc > 1 && !strcmp(argv[1], "nested")) batch = nested_batch;
    if (argc > 1 && !strcmp(argv[1], "fresh")) batch = fresh_batch;
    if (argc > 1 && !strcmp(argv[1], "clock")) batch = clock_batch;
    print_nanoseconds_each(batch);
}
