// Times a function that does something BATCH times.
#include <stdio.h>
#include <time.h>
#include <x86intrin.h>

enum { BATCH = 100000 };

// The floor: two readings of the time-stamp counter.
__attribute__((noinline)) void clock_batch(void) {
    for (int i = 0; i < BATCH; i++) __asm__ volatile("" : : "r"(__rdtsc()), "r"(__rdtsc()));
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static void print_nanoseconds_each(void (*batch)(void)) {
    batch(); // Lets throttling settle.

    double start = nanoseconds(), elapsed;
    long batches = 0;
    do {
        batch();
        batches++;
    } while ((elapsed = nanoseconds() - start) < 1e8);
    printf("%f\n", elapsed / batches / BATCH);
}
