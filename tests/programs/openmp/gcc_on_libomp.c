// libomp imitates libgomp's functions, and each construct still counts once.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ compilers: gcc
//@ link-flags: -l:libomp.so.5
//@ total: !$omp parallel @* visits=2 file=gcc_on_libomp.c
//@ total: !$omp critical @* visits=20
//@ total: !$omp single sblock @* visits=10
//@ total: !$omp task @* visits=10
#include "../keep.h"

int main(void) {
#pragma omp parallel
    for (int i = 0; i < 10; i++) {
#pragma omp single
#pragma omp task
        effects = 1;
#pragma omp critical
        effects = 2;
    }
}
