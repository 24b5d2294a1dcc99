// A worker's time lies under the master's call path, where the worker has no visits. The
// function that the compiler outlines adds no node.
//@ levels: O0 O2
//@ probes: fast portable
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
//@ locations: Master thread, OMP thread 1, OMP thread 2
//@ tree:
//@   main visits=1
//@     solve visits=2
//@       !$omp parallel @parallel.c:${region} visits=6 paradigm=openmp role=parallel
//@         !$omp implicit barrier @parallel.c:${region} visits=6
//@         work visits=6
//@     refine visits=1
//@       solve visits=1
//@         !$omp parallel @parallel.c:${region} visits=3 file=parallel.c line=${region}
//@           !$omp implicit barrier @parallel.c:${region} visits=3
//@           work visits=3
//@     work visits=1
//@ tree on OMP thread 2:
//@   main visits=0
//@     solve visits=0
//@       !$omp parallel @parallel.c:${region} visits=2
//@         !$omp implicit barrier @parallel.c:${region} visits=2
//@         work visits=2
//@     refine visits=0
//@       solve visits=0
//@         !$omp parallel @parallel.c:${region} visits=1
//@           !$omp implicit barrier @parallel.c:${region} visits=1
//@           work visits=1
#include <omp.h>
#include <stdio.h>

#include "../keep.h"

static int done[3];

KEEP void work(void) { done[omp_get_thread_num()]++; }

KEEP void solve(void) {
#pragma omp parallel // <- region
    work();
}

KEEP void refine(void) { solve(); }

int main(void) {
    solve();
    refine();
    solve();
    work();
    printf("%d %d %d\n", done[0], done[1], done[2]);
}
