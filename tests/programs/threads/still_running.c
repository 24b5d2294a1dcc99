// When the program ends, one thread sleeps and another is busy. Both are in the profile.
//@ probes: fast portable
//@ flags: -pthread
//@ env: SCOREP_THROTTLE=off
//@ tree:
//@   main visits=1
//@     pthread_create visits=2
//@   THREADS
//@     sleeper visits=1
//@       step visits=10
//@     spinner visits=1
//@       step visits=5000..
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "../keep.h"

static sem_t ready;

KEEP void step(void) { effects++; }

void *sleeper(void *unused) {
    for (int i = 0; i < 10; i++) step();
    sem_post(&ready);
    for (;;) pause();
}

void *spinner(void *unused) {
    for (int i = 0; i < 5000; i++) step();
    sem_post(&ready);
    for (;;) step();
}

int main(void) {
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, sleeper, NULL);
    pthread_create(&thread, NULL, spinner, NULL);
    sem_wait(&ready);
    sem_wait(&ready);
}
