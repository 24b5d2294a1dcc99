#include <stdio.h>

#include "../../keep.h"

KEEP static int helper(int n) { return n + effects++; } // <- library_helper

__attribute__((constructor)) static void load_solver(void) { puts("loaded"); }

int solve(int (*callback)(int)) { // <- solve
    return callback(helper(1)) + 1;
}
