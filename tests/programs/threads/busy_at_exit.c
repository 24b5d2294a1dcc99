// At the end, threads wait for a condition, wait for a mutex, take one, and create more threads.
// The end is the main thread's return, or another thread's exit after the main thread has left.
//@ flags: -pthread
//@ status: 3
//@ total: waiter visits=1
//@ total: blocked visits=1
//@ total: pthread_mutex_unlock visits=500..
//@ total: pthread_create visits=24..
//@ case: main
//@ case: other
//@ compilers: gcc
//@ arguments: leave
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static sem_t ready;
static pthread_mutex_t held, busy, quiet;
static pthread_cond_t never;
static pthread_t first;

void *waiter(void *unused) {
    pthread_mutex_lock(&quiet);
    sem_post(&ready);
    for (;;) pthread_cond_wait(&never, &quiet);
}

void *blocked(void *unused) {
    sem_post(&ready);
    pthread_mutex_lock(&held);
    return unused;
}

void *locker(void *unused) {
    for (long i = 0;; i++) {
        if (i == 500) sem_post(&ready);
        if (i > 500) usleep(50);
        pthread_mutex_lock(&busy);
        pthread_mutex_unlock(&busy);
    }
}

void *child(void *unused) { return unused; }

void *creator(void *unused) {
    for (long i = 0;; i++) {
        pthread_t thread;
        if (i == 20) sem_post(&ready);
        if (i > 20) usleep(500);
        if (pthread_create(&thread, NULL, child, NULL) == 0) pthread_detach(thread);
    }
}

void *finish(void *unused) {
    pthread_join(first, NULL);
    exit(3);
}

int main(int argc, char **argv) {
    void *(*routines[])(void *) = {waiter, blocked, locker, creator};
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_mutex_lock(&held);
    for (int i = 0; i < 4; i++) pthread_create(&thread, NULL, routines[i], NULL);
    for (int i = 0; i < 4; i++) sem_wait(&ready);
    if (argc == 1) return 3;
    first = pthread_self();
    pthread_create(&thread, NULL, finish, NULL);
    pthread_exit(NULL);
}
