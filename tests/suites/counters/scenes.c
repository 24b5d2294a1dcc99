/* Each scene touches fresh pages in known places, which makes page faults a known count. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <scorep/SCOREP_User.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#define KEEP __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline, no_instrument_function))

INLINE void touch(long pages) {
    long size = sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, pages * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, pages * size, MADV_NOHUGEPAGE);
    for (long page = 0; page < pages; page++) memory[page * size] = 1;
    munmap((void *)memory, pages * size);
}

static volatile long effects;
static jmp_buf back;

KEEP void inner(void) { touch(1000); }
KEEP void idle(void) { effects++; }

KEEP void outer(void) {
    touch(2000);
    inner();
    idle();
    inner();
}

KEEP void *worker(void *unused) {
    inner();
    return unused;
}

KEEP void task_body(void) { touch(1000); }

KEEP void teams(void) {
#pragma omp parallel num_threads(2)
    {
        inner();
#pragma omp task
        task_body();
    }
}

KEEP void jumper(void) {
    touch(1000);
    longjmp(back, 1);
}

KEEP void begin_range(void) { SCOREP_USER_REGION_BY_NAME_BEGIN("range", 0); }
KEEP void end_range(void) { SCOREP_USER_REGION_BY_NAME_END("range"); }

KEEP void paused(void) {
    touch(1000);
    SCOREP_RECORDING_OFF();
    outer();
    SCOREP_RECORDING_ON();
    touch(1000);
}

KEEP void crash(void) {
    touch(3000);
    abort();
}

/* About 6 microseconds: too long to throttle, unless counters make its probes dearer. */
KEEP void brief(void) {
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    do clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 6000);
}

KEEP void on_alarm(int signal) { effects += signal; }

int main(int count, char **words) {
#ifdef WITH_MPI
    MPI_Init(&count, &words);
#endif
    const char *scene = count > 1 ? words[1] : "";
    errno = 77;
    outer();
    printf("errno %d, next descriptor %d\n", errno, dup(0));
    if (!strcmp(scene, "threads")) {
        pthread_t thread;
        pthread_create(&thread, NULL, worker, NULL);
        pthread_join(thread, NULL);
    } else if (!strcmp(scene, "teams")) {
        teams();
    } else if (!strcmp(scene, "detours")) {
        if (!setjmp(back)) jumper();
        begin_range();
        touch(3000);
        end_range();
        paused();
    } else if (!strcmp(scene, "crash")) {
        crash();
    } else if (!strcmp(scene, "brief")) {
        for (int i = 0; i < 40000; i++) brief();
    } else if (!strcmp(scene, "signals")) {
        signal(SIGALRM, on_alarm);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
        for (int i = 0; i < 8000; i++) idle();
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    } else if (!strcmp(scene, "closes")) {
        for (int descriptor = 3; descriptor < 5000; descriptor++) close(descriptor);
        inner();
    }
#ifdef WITH_MPI
    MPI_Finalize();
#endif
}
