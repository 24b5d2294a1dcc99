// Worksharing and synchronisation, as far as each runtime shows them.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
//@ total: !$omp critical @* visits=6 role=critical
//@ total: !$omp critical sblock @* visits=6 role=critical_sblock
//@ total: !$omp ordered sblock @* visits=6 role=ordered_sblock
//@ total: !$omp sections @* visits=3 role=sections
//@ total: !$omp single @* visits=6 role=single
//@ trace: ^THREAD_RELEASE_LOCK .* Lock: 1, Acquisition Order: 3$
//@ case: libgomp
//@ compilers: gcc
//@ probes: fast portable
//@ total: !$omp for/do @* visits=6 role=loop
//@ total: !$omp barrier @* visits=12 role=barrier
//@ total: !$omp implicit barrier @* visits=9
//@ total: !$omp single sblock @* visits=1
//@ case: libomp
//@ compilers: clang
//@ tree:
//@   main visits=1
//@     !$omp parallel @constructs.c:${team} visits=3
//@       ...
//@       !$omp for/do @constructs.c:${static} visits=3 role=loop
//@         work visits=9
//@       !$omp barrier @constructs.c:${barrier} visits=3 role=barrier
//@       !$omp masked @constructs.c:${master} visits=1 role=master
//@         work visits=1
//@       !$omp single @constructs.c:${single} visits=3
//@         !$omp single sblock @constructs.c:${single} visits=1
//@           work visits=1
//@       !$omp critical @constructs.c:${critical} visits=3
//@         !$omp critical sblock @constructs.c:${critical} visits=3
//@           work visits=3
//@           !$omp critical @constructs.c:${named} visits=3
//@             ...
//@       !$omp implicit barrier @constructs.c:${team} visits=3 role=implicit_barrier
//@ total: !$omp for/do @* visits=9
#include <stdio.h>

#include "../keep.h"

static _Atomic int done;

KEEP int work(void) { return ++done; }

int main(void) {
    int order = 0, total = 0;
#pragma omp parallel // <- team
    {
        int copied = 0;
#pragma omp for schedule(static) // <- static
        for (int i = 0; i < 9; i++) work();
#pragma omp for schedule(dynamic) nowait
        for (unsigned long long i = 0; i < 7ull + effects; i++) work();
#pragma omp barrier // <- barrier
#pragma omp master // <- master
        work();
#pragma omp single // <- single
        work();
#pragma omp single copyprivate(copied)
        copied = 5;
#pragma omp critical // <- critical
        {
            work();
#pragma omp critical(inner) // <- named
            total += copied;
        }
#pragma omp for ordered schedule(dynamic)
        for (int i = 1; i <= 6; i++) {
#pragma omp ordered
            order = order * 10 + i;
        }
#pragma omp sections
        {
            work();
#pragma omp section
            work();
        }
        effects = 0;
    }
    printf("%d %d %d\n", done, order, total);
}
