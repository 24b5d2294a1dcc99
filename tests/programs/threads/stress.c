// Ten times over, 64 threads meet and then fight for four locks. No count is off.
//@ flags: -pthread
//@ tree:
//@   main visits=1
//@     pthread_create visits=640
//@     pthread_join visits=640
//@   THREADS
//@     worker visits=640
//@       meet visits=640
//@         pthread_mutex_lock visits=640
//@         pthread_cond_wait visits=630..
//@         pthread_cond_broadcast visits=10
//@         pthread_mutex_unlock visits=640
//@       pthread_mutex_lock visits=25600
//@       pthread_mutex_unlock visits=25600
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "../keep.h"

enum { THREADS = 64, LOCKS = 4 };

static pthread_mutex_t locks[LOCKS], gate;
static pthread_cond_t all_here;
static long counts[LOCKS], arrivals;

KEEP void meet(void) {
    pthread_mutex_lock(&gate);
    if (++arrivals % THREADS == 0) pthread_cond_broadcast(&all_here);
    while (arrivals % THREADS != 0) pthread_cond_wait(&all_here, &gate);
    pthread_mutex_unlock(&gate);
}

void *worker(void *unused) {
    meet();
    for (int i = 0; i < 40; i++) {
        pthread_mutex_lock(&locks[i % LOCKS]);
        counts[i % LOCKS]++;
        if (i == 7) sched_yield();
        pthread_mutex_unlock(&locks[i % LOCKS]);
    }
    return unused;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, worker, NULL);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < LOCKS; i++) printf("%ld\n", counts[i]);
}
