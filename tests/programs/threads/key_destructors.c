// A destructor that sets its key again runs four times, and each is a visit.
//@ flags: -pthread
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     ...
//@   THREADS
//@     worker visits=2
//@     once visits=2
//@     again visits=8
#include <pthread.h>

#include "../keep.h"

static pthread_key_t for_once, for_again;

KEEP void once(void *value) { effects++; }
KEEP void again(void *value) { pthread_setspecific(for_again, value); }

void *worker(void *value) {
    pthread_setspecific(for_once, value);
    pthread_setspecific(for_again, value);
    return NULL;
}

int main(void) {
    pthread_key_create(&for_once, once);
    pthread_key_create(&for_again, again);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, worker, &thread);
        pthread_join(thread, NULL);
    }
}
