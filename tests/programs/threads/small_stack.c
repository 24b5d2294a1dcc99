// The slow path of a probe or a lock fits on the smallest stack that a thread can have.
//@ flags: -pthread
//@ tree:
//@   main visits=1
//@     pthread_create visits=1
//@     pthread_join visits=1
//@   THREADS
//@     worker visits=1
//@       step visits=3000
//@       pthread_mutex_lock visits=1
#include <limits.h>
#include <pthread.h>

#include "../keep.h"

KEEP void step(void) { effects++; }

void *worker(void *unused) {
    for (int i = 0; i < 3000; i++) step();
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    return pthread_create(&thread, &attributes, worker, NULL) || pthread_join(thread, NULL);
}
