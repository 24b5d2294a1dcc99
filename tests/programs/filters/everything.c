// No filter removes the root or an OpenMP region.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN EXCLUDE * SCOREP_REGION_NAMES_END
//@ tree:
//@   !$omp parallel @everything.c:${region} visits=2
//@     !$omp implicit barrier @everything.c:${region} visits=2
#include "../keep.h"

KEEP void work(void) { effects = 1; }

int main(void) {
#pragma omp parallel // <- region
    work();
}
