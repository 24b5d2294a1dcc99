// MPI, OpenMP and POSIX threads in one program. The runtimes' own threads and locks do not show.
//@ mpi: openmpi mpich
//@ flags: -fopenmp -pthread
//@ env: OMP_WAIT_POLICY=passive
//@ total: pthread_create visits=2
//@ total: pthread_join visits=2
//@ total: pthread_mutex_lock visits=8
//@ total: pthread_mutex_unlock visits=8
//@ total: count visits=8
//@ tree on MPI Rank 1/Pthread thread 1:
//@   THREADS
//@     helper visits=1
//@       MPI_Allreduce visits=1
//@       !$omp parallel @hybrid.c:${team} visits=1
//@         ...
//@         count visits=1
//@           pthread_mutex_lock visits=1
//@           pthread_mutex_unlock visits=1
//@ case: gomp
//@ case: llvm
//@ compilers: clang
//@ mpi: mpich
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

#include "../keep.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int total;

KEEP void count(void) {
    pthread_mutex_lock(&mutex);
    total++;
    pthread_mutex_unlock(&mutex);
}

void *helper(void *sum) {
    MPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#pragma omp parallel num_threads(2) // <- team
    count();
    return NULL;
}

int main(int argc, char **argv) {
    int provided, sum = 1;
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    pthread_create(&thread, NULL, helper, &sum);
#pragma omp parallel num_threads(2)
    count();
    pthread_join(thread, NULL);
    printf("%d %d\n", sum, total);
    MPI_Finalize();
}
