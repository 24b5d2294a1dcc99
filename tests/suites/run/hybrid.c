// Has one OpenMP region, one further thread and, under mpicc, one reduction. Prints 42.
#include <pthread.h>
#include <stdio.h>
#if __has_include(<mpi.h>)
#include <mpi.h>
#define HAS_MPI
#endif

static void *work(void *sum) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    *(int *)sum += 40;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    int rank = 0, sum = 0;
#ifdef HAS_MPI
    int provided, ranks;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#endif
#pragma omp parallel num_threads(2) reduction(+ : sum)
    sum++;
    pthread_t thread;
    pthread_create(&thread, NULL, work, &sum);
    pthread_join(thread, NULL);
    if (rank == 0) printf("%d\n", sum);
#ifdef HAS_MPI
    MPI_Finalize();
#endif
}
