// Even without their adapter, threads are locations of their own, and their trees hang under THREADS.
//@ levels: O0 O2
//@ probes: fast portable
//@ flags: -pthread
//@ scorep-flags: --thread=none
//@ env: SCOREP_THROTTLE=off
//@ locations: Master thread, Pthread thread 1, Pthread thread 2, Pthread thread 3, Pthread thread 4
//@ tree:
//@   main visits=1
//@     step visits=1
//@   THREADS
//@     early visits=1
//@       quit visits=1
//@     worker visits=3
//@       step visits=150000
//@ tree on Master thread:
//@   main visits=1
//@     step visits=1
//@ tree on Pthread thread 1:
//@   THREADS
//@     early visits=1
//@       quit visits=1
//@ tree on Pthread thread 3:
//@   THREADS
//@     worker visits=1
//@       step visits=50000
#include <pthread.h>
#include <stdio.h>

#include "../keep.h"

KEEP void step(volatile long *count) { ++*count; }
KEEP void quit(void) { pthread_exit(NULL); }

void *early(void *unused) {
    quit();
    return NULL;
}

void *worker(void *count) {
    for (int i = 0; i < 50000; i++) step(count);
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    long counts[3] = {0};
    pthread_create(&threads[0], NULL, early, NULL);
    pthread_join(threads[0], NULL);
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, worker, &counts[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    step(&counts[0]);
    printf("%ld %ld %ld\n", counts[0], counts[1], counts[2]);
}
