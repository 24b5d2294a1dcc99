// A function is throttled while another thread is inside it. That frame still ends at its return,
// so that `afterwards`, whose frame lies lower on the stack, does not become its child.
//@ probes: fast portable
//@ flags: -pthread
//@ env: SCOREP_PTHREAD_ENABLE=no
//@ tree:
//@   main visits=1
//@     maybe_wait visits=10000..999999 throttled=yes
//@   THREADS
//@     waiter visits=1
//@       maybe_wait visits=1 throttled=yes
//@       afterwards visits=1
#include <pthread.h>
#include <semaphore.h>

#include "../keep.h"

static sem_t inside, released;

KEEP void maybe_wait(int wait) {
    if (wait) sem_post(&inside), sem_wait(&released);
    effects = 0;
}

KEEP void afterwards(volatile char *byte) { *byte = 0; }

void *waiter(void *unused) {
    maybe_wait(1);
    char lower[1000 + effects];
    afterwards(lower);
    return NULL;
}

int main(void) {
    pthread_t thread;
    sem_init(&inside, 0, 0);
    sem_init(&released, 0, 0);
    pthread_create(&thread, NULL, waiter, NULL);
    sem_wait(&inside);
    for (int i = 0; i < 1000000; i++) maybe_wait(0);
    sem_post(&released);
    pthread_join(thread, NULL);
}
