// A child inherits the locks that other threads held in their batches, and must need none.
//@ compilers: gcc
//@ levels: O1
//@ env: SCOREP_THROTTLE=off
//@ total: fork_and_work visits=50
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../keep.h"

static _Atomic int is_over;

KEEP void step(void) { effects++; }

void *spin(void *unused) {
    while (!is_over) step();
    return NULL;
}

void *work(void *unused) {
    for (int i = 0; i < 3000; i++) step();
    return NULL;
}

KEEP int fork_and_work(void) {
    if (fork() == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, NULL);
        work(NULL);
        pthread_join(thread, NULL);
        exit(1);
    }
    int status;
    wait(&status);
    return WEXITSTATUS(status);
}

int main(void) {
    pthread_t thread;
    int finished = 0;
    pthread_create(&thread, NULL, spin, NULL);
    for (int i = 0; i < 50; i++) finished += fork_and_work();
    is_over = 1;
    pthread_join(thread, NULL);
    printf("%d\n", finished);
}
