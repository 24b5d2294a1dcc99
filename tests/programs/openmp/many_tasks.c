// Memory does not grow with the number of finished tasks, however they nest.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ levels: O1
//@ total: !$omp task @* visits=532476
#include <stdio.h>
#include <sys/resource.h>

static void split(int depth) {
    if (depth == 0) return;
#pragma omp task
    split(depth - 1);
#pragma omp task if (depth % 2)
    split(depth - 1);
#pragma omp taskwait
}

static long peak_kilobytes_after(int depth) {
    struct rusage usage;
#pragma omp parallel
#pragma omp single
    split(depth);
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(void) {
    long few = peak_kilobytes_after(12), many = peak_kilobytes_after(18);
    puts(many - few < 3000 ? "bounded" : "grows");
}
