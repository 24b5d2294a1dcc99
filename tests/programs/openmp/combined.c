// Combined constructs enter the OpenMP library by other doors. A region that runs on one thread
// is a region too.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ total: !$omp parallel @combined.c:${static} visits=2
//@ total: !$omp parallel @combined.c:${dynamic} visits=2
//@ total: !$omp parallel @combined.c:${runtime} visits=2
//@ total: !$omp parallel @combined.c:${sections} visits=2
//@ total: !$omp parallel @combined.c:${serial} visits=1
//@ total: !$omp implicit barrier @* visits=8
//@ total: !$omp sections @* visits=2
//@ total: square visits=303
//@ case: libgomp
//@ compilers: gcc
//@ total: !$omp for/do @* visits=4
//@ case: libomp
//@ compilers: clang
//@ total: !$omp for/do @* visits=6
#include <stdio.h>

#include "../keep.h"

static long squares[100];

KEEP long square(int i) { return squares[i] += i * i; }

int main(void) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum) // <- static
    for (int i = 0; i < 100; i++) sum += square(i);

#pragma omp parallel for schedule(dynamic, 7) // <- dynamic
    for (int i = 0; i < 100; i++) square(i);

#pragma omp parallel for schedule(runtime) // <- runtime
    for (int i = 0; i < 100; i++) square(i);

#pragma omp parallel sections // <- sections
    {
#pragma omp section
        square(1);
#pragma omp section
        square(2);
    }

#pragma omp parallel if (effects) // <- serial
    square(3);

    printf("%ld %ld %ld\n", sum, squares[2], squares[3]);
}
