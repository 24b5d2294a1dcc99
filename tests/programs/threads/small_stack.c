// The slow path of a probe fits on the smallest stack that a thread can have.
//@ flags: -pthread
//@ tree:
//@   main visits=1
//@   THREADS
//@     worker visits=1
//@       step visits=3000
#include <limits.h>
#include <pthread.h>

#include "../keep.h"

KEEP void step(void) { effects++; }

void *worker(void *unused) {
    for (int i = 0; i < 3000; i++) step();
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    return pthread_create(&thread, &attributes, worker, NULL) || pthread_join(thread, NULL);
}
