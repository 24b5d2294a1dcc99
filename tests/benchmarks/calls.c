// Prints the nanoseconds that one call of an empty function takes, or, given the argument
// `clock`, that two readings of the time-stamp counter take. With `nested`, every other call
// makes the next.
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <x86intrin.h>

enum { BATCH = 100000 };

__attribute__((noinline)) void empty(void) { __asm__ volatile(""); }

__attribute__((noinline)) void call_batch(void) {
    for (int i = 0; i < BATCH; i++) empty();
}

__attribute__((noinline)) void outer(void) {
    empty();
    __asm__ volatile("");
}

__attribute__((noinline)) void nested_batch(void) {
    for (int i = 0; i < BATCH; i += 2) outer();
}

__attribute__((noinline)) void clock_batch(void) {
    for (int i = 0; i < BATCH; i++) __asm__ volatile("" : : "r"(__rdtsc()), "r"(__rdtsc()));
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(int argc, char **argv) {
    void (*batch)(void) = call_batch;
    if (argc > 1 && !strcmp(argv[1], "nested")) batch = nested_batch;
    if (argc > 1 && !strcmp(argv[1], "clock")) batch = clock_batch;
    batch(); // Lets throttling settle.

    double start = nanoseconds(), elapsed;
    long batches = 0;
    do {
        batch();
        batches++;
    } while ((elapsed = nanoseconds() - start) < 1e8);
    printf("%f\n", elapsed / batches / BATCH);
}
