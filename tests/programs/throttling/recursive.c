// A recursive function is switched off in the middle of its recursion, on several threads at once.
//@ probes: fast portable
//@ flags: -pthread
//@ env: SCOREP_PTHREAD_ENABLE=no
//@ ignore: fibonacci
//@ total: fibonacci visits=10000..2000000 throttled=yes
//@ tree:
//@   main visits=1
//@   THREADS
//@     worker visits=3
//@       afterwards visits=3
#include <pthread.h>
#include <stdio.h>

#include "../keep.h"

KEEP long fibonacci(int n) { return n < 2 ? n + effects : fibonacci(n - 1) + fibonacci(n - 2); }
KEEP void afterwards(long result) { printf("%ld\n", result); }

void *worker(void *unused) {
    afterwards(fibonacci(30));
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, worker, NULL);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
}
