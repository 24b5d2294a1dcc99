// Every kind of call is a region and gives what it would without us, failures included.
//@ flags: -pthread
//@ locations: Master thread, Pthread thread 1, Pthread thread 2, Pthread thread 3, Pthread thread 5
//@ tree:
//@   main visits=1
//@     mutexes visits=1
//@       pthread_mutex_init visits=2 paradigm=pthread role=wrapper file=PTHREAD
//@       pthread_mutex_lock visits=4
//@       pthread_mutex_trylock visits=1
//@       pthread_mutex_timedlock visits=1
//@       pthread_mutex_unlock visits=5
//@       pthread_mutex_destroy visits=2
//@     conditions visits=1
//@       pthread_cond_init visits=1
//@       pthread_mutex_lock visits=1
//@       pthread_cond_timedwait visits=1
//@       pthread_cond_clockwait visits=1
//@       pthread_cond_signal visits=1
//@       pthread_cond_broadcast visits=1
//@       pthread_mutex_unlock visits=1
//@       pthread_cond_destroy visits=1
//@     threads visits=1
//@       pthread_create visits=5 role=thread_create
//@       pthread_join visits=3 role=thread_wait
//@       pthread_tryjoin_np visits=1
//@       pthread_cancel visits=1
//@       pthread_detach visits=1
//@   THREADS
//@     echo visits=1
//@     quit visits=1
//@       pthread_exit visits=1
//@     wait_for_ever visits=1
//@       pthread_mutex_lock visits=1
//@       pthread_cond_wait visits=1
//@       clean_up visits=1
//@         pthread_mutex_unlock visits=1
//@     report visits=1
//@ tree on Pthread thread 2:
//@   THREADS
//@     quit visits=1
//@       pthread_exit visits=1
//@ trace: THREAD_RELEASE_LOCK 0 \d+ Model: "Pthread" <\d+>, Lock: 1, Acquisition Order: 1
//@ trace: THREAD_ACQUIRE_LOCK 0 \d+ Model: "Pthread" <\d+>, Lock: 2, Acquisition Order: 3
//@ trace: THREAD_WAIT 0 .*Sequence Count: 3
//@ trace: THREAD_END .*Sequence Count: 5
//@ case: c
//@ levels: O0 O2
//@ case: unwinding
//@ flags: -fexceptions
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#include "../keep.h"

#define SHOW(call) (errno = 77, result = (call), printf("%s: %d %d\n", #call, result, errno))

static int result;
static sem_t ready;
static pthread_mutex_t shared = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static const struct timespec past = {1, 0};

KEEP void mutexes(void) {
    pthread_mutex_t mutex;
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_ERRORCHECK);
    SHOW(pthread_mutex_init(&mutex, &kind));
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_trylock(&mutex));
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_destroy(&mutex));
    pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE);
    SHOW(pthread_mutex_init(&mutex, &kind));
    SHOW(pthread_mutex_timedlock(&mutex, &past));
    for (int i = 0; i < 2; i++) SHOW(pthread_mutex_lock(&mutex));
    for (int i = 0; i < 3; i++) SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_destroy(&mutex));
}

KEEP void conditions(void) {
    pthread_cond_t condition;
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    // The older version of the function refuses this.
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    SHOW(pthread_cond_init(&condition, &clock));
    SHOW(pthread_mutex_lock(&shared));
    SHOW(pthread_cond_timedwait(&condition, &shared, &past));
    SHOW(pthread_cond_clockwait(&condition, &shared, CLOCK_REALTIME, &past));
    SHOW(pthread_cond_signal(&condition));
    SHOW(pthread_cond_broadcast(&condition));
    SHOW(pthread_mutex_unlock(&shared));
    SHOW(pthread_cond_destroy(&condition));
}

KEEP void *echo(void *value) { return value; }
KEEP void *quit(void *value) { pthread_exit(value); }
KEEP void clean_up(void *mutex) { printf("cleaned up: %d\n", pthread_mutex_unlock(mutex)); }
KEEP void *report(void *unused) { return sem_post(&ready), unused; }

KEEP void *wait_for_ever(void *unused) {
    pthread_mutex_lock(&shared);
    pthread_cleanup_push(clean_up, &shared);
    sem_post(&ready);
    for (;;) pthread_cond_wait(&never, &shared);
    pthread_cleanup_pop(0);
}

KEEP void threads(void) {
    pthread_t thread;
    void *values[3];
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, echo, (void *)1);
    pthread_join(thread, &values[0]);
    pthread_create(&thread, NULL, quit, (void *)2);
    pthread_join(thread, &values[1]);

    pthread_create(&thread, NULL, wait_for_ever, NULL);
    sem_wait(&ready);
    SHOW(pthread_tryjoin_np(thread, NULL));
    pthread_cancel(thread);
    pthread_join(thread, &values[2]);
    printf("%p %p %p\n", values[0], values[1], values[2]);

    pthread_attr_t too_large;
    pthread_attr_init(&too_large);
    pthread_attr_setstacksize(&too_large, (size_t)1 << 60);
    SHOW(pthread_create(&thread, &too_large, echo, NULL));

    pthread_create(&thread, NULL, report, NULL);
    SHOW(pthread_detach(thread));
    sem_wait(&ready);
}

int main(void) {
    mutexes();
    conditions();
    threads();
}
