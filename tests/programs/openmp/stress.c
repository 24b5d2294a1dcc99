// Up to 64 threads, in teams that change size and nest, lose no event and count none twice.
// Places are left open, since libomp 14 now and then loses one under such load.
//@ flags: -fopenmp
//@ env: OMP_WAIT_POLICY=passive OMP_MAX_ACTIVE_LEVELS=2 SCOREP_THROTTLE=off
//@ total: !$omp parallel @* visits=${shares}
//@ total: !$omp implicit barrier @* visits=${shares}
//@ total: !$omp barrier @* visits=${members}
//@ total: !$omp critical sblock @* visits=${members}
//@ total: !$omp task @* visits=${members}
//@ total: work visits=${calls}
#include <omp.h>
#include <stdio.h>

#include "../keep.h"

static _Atomic int calls;

KEEP void work(void) { calls++; }

KEEP void inner_team(void) {
#pragma omp parallel num_threads(3)
    work();
}

int main(void) {
    int members = 0;
    for (int round = 0; round < 140; round++) {
#pragma omp parallel num_threads(round % 4 ? 2 + round % 7 : 64)
        {
#pragma omp task
            work();
#pragma omp critical
            members++;
            if (omp_get_thread_num() == round % 2) inner_team();
#pragma omp barrier
            work();
        }
    }
    fprintf(stderr, "members=%d\nshares=%d\ncalls=%d\n", members, members + 140 * 3, calls);
}
