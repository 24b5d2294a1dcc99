#pragma once

#include <time.h>

#define KEEP __attribute__((noinline))

static KEEP double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* Computes in the calling function itself, for so much CPU time however busy the machine is. */
#define BURN(ms)                                   \
    for (double end = cpu_ms() + (ms); cpu_ms() < end;) \
        for (volatile int turn = 0; turn < 20000; turn++) {}
