/* System calls that any handled signal would make fail, and other things that samples must not upset. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#define CHECK(holds) if (!(holds)) { perror(#holds); exit(1); }

static void unexpected(int signal) { _exit(100 + signal); }

KEEP void waits(void) {
    static char buffer[1 << 20];
    struct timespec moment = {0, 1000};
    struct epoll_event event;
    int poller = epoll_create1(0), zero = open("/dev/zero", O_RDONLY);
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    sigprocmask(SIG_BLOCK, &all, NULL);
    for (double end = cpu_ms() + 400; cpu_ms() < end;) {
        errno = ENOTTY;
        for (volatile int turn = 0; turn < 20000; turn++) {}
        CHECK(errno == ENOTTY);
        CHECK(nanosleep(&moment, NULL) == 0);
        CHECK(ppoll(NULL, 0, &moment, &none) == 0);
        CHECK(pselect(0, NULL, NULL, NULL, &moment, NULL) == 0);
        CHECK(epoll_wait(poller, &event, 1, 0) == 0);
        CHECK(sigtimedwait(&all, NULL, &moment) < 0 && errno == EAGAIN);
        CHECK(read(zero, buffer, sizeof buffer) == sizeof buffer);
    }
}

KEEP void after_closing(void) { BURN(50) }

/* It outlives the main thread, and the process must end with it. */
KEEP void *last_thread(void *main_thread) {
    pthread_join((pthread_t)main_thread, NULL);
    BURN(50)
    puts("42");
    return NULL;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        BURN(30)
        if (strcmp(argv[1], "exec") == 0) execl("./plain", "plain", "stop", NULL);
        return strcmp(argv[1], "stop");
    }
    for (int number = 1; number < NSIG; number++)
        if (number != SIGCHLD) signal(number, unexpected);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, last_thread, (void *)pthread_self()) == 0);
    waits();
    /* glibc does this on all threads by the signal that samples come with. */
    CHECK(setgid(getgid()) == 0);
    CHECK(system("SCOREP_EXPERIMENT_DIRECTORY=child ./app exec") == 0);
    closefrom(3);
    after_closing();
    pthread_exit(NULL);
}
