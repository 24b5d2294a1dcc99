/* The first argument names the function to run. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#include "gpu.h"

static const char SAXPY[] = "_Z5saxpyifPf";
static const char *argument;

void upload(void) {
    gpu_copy(TO_DEVICE, 4000, 7, 100);
    gpu_fill(512, 7);
}

void solve(void) {
    for (int i = 0; i < 3; i++) gpu_launch(SAXPY, 7, 2000);
    gpu_launch_by_driver("plain", 13, 1000);
    gpu_synchronize();
}

void download(void) {
    gpu_copy(TO_HOST, 300, 7, 100);
    gpu_copy(ON_DEVICE, 20, 7, 100);
    gpu_copy(PEER, 10, 7, 100);
    gpu_copy(ON_HOST, 1, 7, 100);
}

/* The last kernel still runs when the program ends. */
void basic(void) {
    upload();
    solve();
    download();
    gpu_launch(SAXPY, 7, 30000);
}

void long_wait(void) {
    gpu_launch(SAXPY, 7, 500000);
    gpu_synchronize();
}

void graphs(void) {
    for (int i = 0; i < 3; i++) gpu_capture();
    for (int i = 0; i < 40; i++) gpu_launch_graph();
}

void *worker(void *device) {
    gpu_set_device((long)device % 2);
    for (int i = 0; i < atoi(argument); i++) gpu_launch("tiny", 7, 1);
    return NULL;
}

void threads(void) {
    pthread_t all[4];
    for (long i = 0; i < 4; i++) pthread_create(&all[i], NULL, worker, (void *)i);
    for (int i = 0; i < 4; i++) pthread_join(all[i], NULL);
}

void first(void) { gpu_allocate(1000); }
void pitched(void) { gpu_free(gpu_allocate_rows(500, 10)); }
void refused(void) { gpu_allocate(1ull << 50); }
void second(void) { gpu_allocate(24); }
void after_reset(void) { gpu_allocate(7); }

void memory(void) {
    first();
    pitched();
    refused();
    second();
    gpu_reset();
    after_reset();
}

void reset(void) {
    gpu_launch("before", 7, 30000);
    gpu_reset();
    gpu_launch("after", 7, 30000);
}

void clean_up(void) { gpu_launch("late", 7, 20000); }

/* The handler runs after the measurement's, and before CUDA's. */
void exit_handler(void) {
    gpu_allocate(1);
    atexit(clean_up);
    gpu_launch("early", 7, 100);
}

void *launch_for_ever(void *unused) {
    for (;; usleep(100)) gpu_launch("tiny", 7, 1);
    return unused;
}

void busy_exit(void) {
    gpu_launch("early", 7, 100);
    pthread_create(&(pthread_t){0}, NULL, launch_for_ever, NULL);
    usleep(5000);
}

void losses(void) {
    gpu_launch("short", 7, 100);
    gpu_launch("endless", 8, 1000000000);
    stand_in_drop(12);
}

void fatal(void) {
    gpu_launch("lost", 7, 100);
    stand_in_fail();
}

void forks(void) {
    gpu_launch("parent", 7, 20000);
    if (!fork()) exit(0);
    int status;
    wait(&status);
    if (status) exit(1);
}

/* A thread of CUPTI's that did not block the signal would take it, and end the process. */
void signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR1);
    usleep(10000);
    sigwait(&set, &(int){0});
}

void replay(void) { stand_in_replay(argument); }

#ifdef WITH_MPI
void ranks(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    gpu_set_device(rank);
    gpu_copy(TO_DEVICE, 100 + rank, 7, 10);
    for (int i = 0; i <= rank; i++) gpu_launch(SAXPY, 7, 20000);
    MPI_Finalize();
}
#endif

int main(int count, char **words) {
    argument = words[count - 1];
#define SCENE(name) if (!strcmp(words[1], #name)) name();
    SCENE(basic) SCENE(graphs) SCENE(threads) SCENE(memory) SCENE(reset) SCENE(exit_handler)
    SCENE(busy_exit) SCENE(losses) SCENE(fatal) SCENE(forks) SCENE(signals) SCENE(replay)
    SCENE(long_wait)
#ifdef WITH_MPI
    SCENE(ranks)
#endif
    puts("42");
}
