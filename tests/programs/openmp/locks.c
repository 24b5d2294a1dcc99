// Only a lock that changes hands has records: not a failed test, nor a nested acquisition.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ total: omp_set_lock visits=101 role=wrapper paradigm=openmp file=OMP
//@ total: omp_test_lock visits=2
//@ total: omp_unset_lock visits=102
//@ total: omp_set_nest_lock visits=2
//@ total: omp_test_nest_lock visits=2
//@ total: omp_destroy_nest_lock visits=1
//@ trace: ^THREAD_RELEASE_LOCK .* Lock: 0, Acquisition Order: 102$
//@ trace: ^THREAD_RELEASE_LOCK .* Lock: 1, Acquisition Order: 2$
#include <omp.h>
#include <stdio.h>

int main(void) {
    omp_lock_t lock;
    omp_nest_lock_t nest;
    int count = 0;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
    omp_set_lock(&lock);
#pragma omp parallel
    if (omp_get_thread_num() == 1) printf("%d\n", omp_test_lock(&lock));
    omp_unset_lock(&lock);
    if (omp_test_lock(&lock)) omp_unset_lock(&lock);
#pragma omp parallel
    {
        for (int i = 0; i < 50; i++) {
            omp_set_lock(&lock);
            count++;
            omp_unset_lock(&lock);
        }
        omp_set_nest_lock(&nest);
        printf("%d\n", omp_test_nest_lock(&nest));
        omp_unset_nest_lock(&nest);
        omp_unset_nest_lock(&nest);
    }
    omp_destroy_lock(&lock);
    omp_destroy_nest_lock(&nest);
    printf("%d\n", count);
}
