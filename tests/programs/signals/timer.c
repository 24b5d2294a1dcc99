// An instrumented handler interrupts at 20 kHz, often inside a probe or inside malloc. No visit
// is lost or invented, neither the program's nor the handler's.
//@ levels: O0 O2
//@ probes: fast portable
//@ env: SCOREP_THROTTLE=off
//@ ignore: on_tick
//@ tree:
//@   main visits=1
//@     set_timer visits=2
//@     outer visits=${rounds}
//@       inner visits=${rounds}
//@ total: on_tick visits=${ticks}
//@ total: count_tick visits=${ticks}
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#include "../keep.h"

static volatile sig_atomic_t ticks;
static void *volatile block;

KEEP void count_tick(void) { ticks++; }
KEEP void on_tick(int signal) { count_tick(); }

KEEP void inner(void) { effects++; }

KEEP void outer(void) {
    block = malloc(5000);
    inner();
    free(block);
}

KEEP void set_timer(long microseconds) {
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

int main(void) {
    long rounds = 0;
    signal(SIGALRM, on_tick);
    set_timer(50);
    for (; ticks < 2000; rounds++) outer();
    set_timer(0);
    signal(SIGALRM, SIG_IGN);
    fprintf(stderr, "rounds=%ld\nticks=%d\n", rounds, ticks);
}
