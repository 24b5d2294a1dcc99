// The threads of an inner team hang under the path of the thread that started it.
//@ flags: -fopenmp
//@ env: OMP_MAX_ACTIVE_LEVELS=2 OMP_WAIT_POLICY=passive
//@ tree:
//@   main visits=1
//@     !$omp parallel @nested.c:${outer} visits=2
//@       !$omp implicit barrier @nested.c:${outer} visits=2
//@       inner_team visits=2
//@         !$omp parallel @nested.c:${inner} visits=4
//@           !$omp implicit barrier @nested.c:${inner} visits=4
//@           work visits=4
#include <stdio.h>

#include "../keep.h"

static _Atomic int done;

KEEP void work(void) { done++; }

KEEP void inner_team(void) {
#pragma omp parallel num_threads(2) // <- inner
    work();
}

int main(void) {
#pragma omp parallel num_threads(2) // <- outer
    inner_team();
    printf("%d\n", done);
}
