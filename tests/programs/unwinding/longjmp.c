// Frames skipped by longjmp are closed, so `report` is a child of `main`.
//@ levels: O0 O2 Os
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     solve visits=700
//@       step visits=2100
//@     report visits=700
//@     guarded visits=1
//@       solve visits=1
//@         step visits=3
//@     done visits=1
#include <setjmp.h>
#include <stdio.h>

#include "../keep.h"

static jmp_buf diverged;

KEEP void step(int i) { effects++; if (i == 2) longjmp(diverged, 1); }
KEEP void solve(void) { for (int i = 0; i < 10; i++) step(i); }
KEEP void report(void) { effects++; }
KEEP void done(void) { printf("%d\n", effects); }

// Returns straight after the jump, with no call in between.
KEEP void guarded(void) { if (setjmp(diverged) == 0) solve(); }

int main(void) {
    for (volatile int attempt = 0; attempt < 700; attempt++) {
        if (setjmp(diverged) == 0) solve();
        report();
    }
    guarded();
    done();
}
