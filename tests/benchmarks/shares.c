// Three functions take turns for 2 s of CPU time. It prints the seconds that each has really had.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

// The lengths vary, so that the turns cannot fall in step with the samples.
#define FUNCTION(name, share)                                              \
    __attribute__((noinline)) double name(void) {                          \
        int turns = share * (20000 + rand() % 40000);                      \
        double start = cpu_seconds();                                      \
        for (int turn = 0; turn < turns; turn++) __asm__ volatile("nop");  \
        return cpu_seconds() - start;                                      \
    }

FUNCTION(small, 1)
FUNCTION(medium, 3)
FUNCTION(large, 6)

int main(void) {
    double seconds[3] = {0};
    while (cpu_seconds() < 2) {
        seconds[0] += small();
        seconds[1] += medium();
        seconds[2] += large();
    }
    printf("small %f\nmedium %f\nlarge %f\n", seconds[0], seconds[1], seconds[2]);
}
