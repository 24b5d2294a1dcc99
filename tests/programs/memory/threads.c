// Threads free each other's blocks, while children are forked that allocate too.
//@ env: SCOREP_MEMORY_RECORDING=true
//@ env: SCOREP_CHECKPOINT_INTERVAL=1s
//@ flags: -fno-builtin -pthread
//@ compilers: gcc
//@ total: malloc visits=80000 allocation_size=1920000 bytes_leaked=24
//@ total: free visits=80000 deallocation_size=1919976
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *shared;

static void *exchange(void *unused) {
    for (int i = 0; i < 20000; i++) free(__atomic_exchange_n(&shared, malloc(24), __ATOMIC_ACQ_REL));
    return unused;
}

int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, exchange, NULL);
    for (int i = 0, status; i < 5; i++) {
        if (fork() == 0) {
            exchange(NULL);
            _exit(0);
        }
        wait(&status);
        printf("%d\n", status);
    }
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
