// A handler jumps out of a hot loop, often out of a probe. Recording goes on afterwards.
//@ levels: O0 O2
//@ probes: fast portable
//@ env: SCOREP_THROTTLE=off
//@ ignore: on_timeout
//@ tree:
//@   main visits=1
//@     spin visits=300
//@       step visits=${finished}..${most_started}
//@     recover visits=300
//@ total: on_timeout visits=300
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

#include "../keep.h"

static sigjmp_buf timed_out;
static volatile long steps;

KEEP void on_timeout(int signal) { siglongjmp(timed_out, 1); }
KEEP void step(void) { steps++; }
KEEP void recover(void) { effects++; }

KEEP void spin(void) {
    struct itimerval once = {.it_value = {0, 100}};
    setitimer(ITIMER_REAL, &once, NULL);
    for (;;) step();
}

int main(void) {
    signal(SIGALRM, on_timeout);
    while (effects < 300) {
        if (sigsetjmp(timed_out, 1) == 0) spin();
        recover();
    }
    fprintf(stderr, "finished=%ld\nmost_started=%ld\n", steps, steps + effects);
}
