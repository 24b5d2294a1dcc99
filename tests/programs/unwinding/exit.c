// `exit` from deep inside closes the open frames, and keeps the status and buffered output.
//@ levels: O0 O2
//@ probes: fast portable
//@ status: 3
//@ tree:
//@   main visits=1
//@     solve visits=1
//@       step visits=3
//@         give_up visits=1
//@           goodbye visits=1
#include <stdio.h>
#include <stdlib.h>

#include "../keep.h"

KEEP void goodbye(void) { printf("after %d steps", effects); }
KEEP void give_up(void) { exit(3); }
KEEP void step(void) { if (++effects == 3) give_up(); }
KEEP void solve(void) { for (int i = 0; i < 10; i++) step(); }

int main(void) {
    atexit(goodbye);
    solve();
}
