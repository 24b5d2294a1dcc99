// A function on the way to a parallel region is never throttled, however short it is.
//@ flags: -fopenmp
//@ tree:
//@   main visits=1
//@     outer visits=100000
//@       inner visits=100000
//@         !$omp parallel @openmp_caller.c:${region} visits=100
#include "../keep.h"

KEEP void inner(int i) {
    if (i % 1000) return;
#pragma omp parallel num_threads(1) // <- region
    effects++;
}

KEEP void outer(int i) { inner(i); }

int main(void) {
    for (int i = 0; i < 100000; i++) outer(i);
}
