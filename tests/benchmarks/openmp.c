// Prints the nanoseconds that one `region`, `task` or `visit` takes, on as many threads as the
// second argument says.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 10000, BATCHES = 41 };

__attribute__((noinline)) void empty(void) { __asm__ volatile(""); }

static void regions(void) {
    for (int i = 0; i < BATCH; i++) {
#pragma omp parallel
        __asm__ volatile("");
    }
}

static void tasks(void) {
#pragma omp parallel
    for (int i = 0; i < BATCH; i++) {
#pragma omp task
        __asm__ volatile("");
    }
}

static void visits(void) {
#pragma omp parallel
    for (int i = 0; i < BATCH; i++) empty();
}

static int by_value(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    omp_set_num_threads(atoi(argv[2]));
    void (*batch)(void) = !strcmp(argv[1], "region") ? regions
                          : !strcmp(argv[1], "task") ? tasks
                                                     : visits;
    double seconds[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        double start = omp_get_wtime();
        batch();
        seconds[i] = omp_get_wtime() - start;
    }
    qsort(seconds, BATCHES, sizeof *seconds, by_value);
    printf("%f\n", seconds[BATCHES / 2] * 1e9 / BATCH);
}
