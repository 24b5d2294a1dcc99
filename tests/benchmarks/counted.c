/* Prints the nanoseconds per visit. Given a counter's name, it reads that twice per visit itself. */
#define _GNU_SOURCE
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { VISITS = 200000 };

__attribute__((noinline)) void visit(void) { __asm__ volatile(""); }

int main(int count, char **words) {
    struct perf_event_attr clock = {.type = PERF_TYPE_SOFTWARE,
                                    .size = sizeof clock,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .exclude_kernel = 1};
    int is_perf = count > 1 && !strcmp(words[1], "task-clock");
    int event = is_perf ? syscall(SYS_perf_event_open, &clock, 0, -1, -1, 0) : -1;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < VISITS; i++) {
        visit();
        for (int reading = 0; count > 1 && reading < 2; reading++) {
            struct rusage usage;
            long long value;
            if ((is_perf ? read(event, &value, sizeof value) : getrusage(RUSAGE_THREAD, &usage)) < 0)
                return 1;
        }
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%f\n", ((end.tv_sec - start.tv_sec) * 1e9 + end.tv_nsec - start.tv_nsec) / VISITS);
}
