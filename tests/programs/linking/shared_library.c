// Calls into a shared library and back. Two static functions of one name stay apart.
//@ levels: O0 O2
//@ case: instrumented
//@ probes: fast portable
//@ library: parts/solver.c
//@ tree:
//@   load_solver visits=1
//@   main visits=1
//@     solve visits=2 file=solver.c line=${solve}
//@       helper visits=2 file=solver.c line=${library_helper}
//@       helper visits=2 file=shared_library.c line=${helper}
//@ case: plain
//@ plain-library: parts/solver.c
//@ tree:
//@   main visits=1
//@     helper visits=2 file=shared_library.c line=${helper}
#include <stdio.h>

#include "../keep.h"

int solve(int (*callback)(int));

KEEP static int helper(int n) { return 2 * n; } // <- helper

int main(void) {
    for (int i = 0; i < 2; i++) printf("%d\n", solve(helper));
}
