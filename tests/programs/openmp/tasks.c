// Recursive tasks make a flat tree under TASKS, tied or not, in a team or outside one.
//@ flags: -fopenmp
// With its constraint on stealing, libomp 14 can deadlock over untied tasks, in the plain build too.
//@ env: OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive KMP_TASK_STEALING_CONSTRAINT=0
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     ...
//@   TASKS visits=0 paradigm=openmp role=artificial
//@     !$omp task @* visits=92 role=task
//@       fibonacci visits=92
//@         ...
//@     !$omp task untied @* visits=92 role=untied_task
//@       fibonacci visits=92
//@         ...
//@       ...
//@ total: fibonacci visits=186
//@ total: !$omp create task @* visits=184 role=task_create
//@ total: !$omp taskwait @* visits=92 role=taskwait
//@ trace: ^THREAD_TASK_CREATE 0 .* Creating Thread: 0 .* Generation Number: 1$
#include <stdio.h>

#include "../keep.h"

KEEP int fibonacci(int n) {
    int a, b;
    if (n < 2) return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b) untied
    {
#pragma omp taskyield
        b = fibonacci(n - 2);
    }
#pragma omp taskwait
    return a + b;
}

int main(void) {
    printf("%d\n", fibonacci(4));
#pragma omp parallel
#pragma omp single
    printf("%d\n", fibonacci(10));
}
