// Cancelled constructs end, and cancelled tasks stay unrun.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ env: OMP_CANCELLATION=true
//@ total: !$omp parallel @* visits=5
//@ total: !$omp for/do @* visits=2
//@ total: !$omp task @* visits=1
//@ total: work visits=2
//@ tree:
//@   main visits=1
//@     ...
//@     !$omp parallel @cancel.c:${loop} visits=2
//@       ...
//@       work visits=2
//@   ...
#include <omp.h>

#include "../keep.h"

KEEP void work(void) { effects = 1; }

int main(void) {
#pragma omp parallel
    {
#pragma omp cancel parallel if (omp_get_thread_num() == 0)
#pragma omp barrier
        work();
    }
#pragma omp parallel // <- loop
    {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 100; i++) {
#pragma omp cancel for
        }
        work();
    }
    int order;
#pragma omp parallel num_threads(1)
#pragma omp taskgroup
    {
#pragma omp task depend(out : order)
        {
#pragma omp cancel taskgroup
        }
#pragma omp task depend(in : order)
        work();
    }
}
