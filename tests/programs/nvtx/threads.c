// Ranges across threads and parallel regions.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no SCOREP_PTHREAD_ENABLE=no
//@ flags: -fopenmp -pthread
//@ env: OMP_WAIT_POLICY=passive
//@ stderr: closed inside a parallel region.*: 'around'$
//@ stderr: still open at the end.*: 'left by a thread', 'left by a worker'$
//@ not-stderr: handed over
//@ tree on Master thread:
//@   main visits=1
//@     handed over visits=1
//@       work visits=1
//@     work visits=1
//@     around visits=1
//@       !$omp parallel @threads.c:${region} visits=1
//@         !$omp implicit barrier @threads.c:${region} visits=1
//@         share visits=1
//@         ...
//@     after visits=1
//@ total: share visits=2
//@ total: left by a thread visits=1
//@ total: left by a worker visits=1
#include <nvtx3/nvToolsExt.h>
#include <omp.h>
#include <pthread.h>

#include "../keep.h"

KEEP void work(void) { effects++; }

KEEP void *finish(void *range) {
    nvtxRangeEnd(*(nvtxRangeId_t *)range);
    nvtxRangePushA("left by a thread");
    return NULL;
}

int main(void) {
    nvtxRangeId_t range = nvtxRangeStartA("handed over");
    work();
    pthread_t thread;
    pthread_create(&thread, NULL, finish, &range);
    pthread_join(thread, NULL);
    work();

    nvtxRangePushA("around");
#pragma omp parallel num_threads(2) // <- region
    {
        nvtxRangePushA("share");
        nvtxRangePop();
        if (omp_get_thread_num() == 0)
            nvtxRangePop();
        else
            nvtxRangePushA("left by a worker");
    }
    nvtxMarkA("after");
}
