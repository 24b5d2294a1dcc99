// This program needs its tail calls: without them the stack overflows. A callee then replaces
// its caller, and shows as its sibling.
//@ scorep-flags: --keep-tail-calls
//@ env: SCOREP_THROTTLE=off
//@ case: siblings
//@ tree:
//@   main visits=1
//@     is_even visits=1000001
//@     is_odd visits=1000000
//@     report visits=1
//
// At -Os Clang makes the tail call a conditional jump, whose flags a probe must not change.
//@ case: conditional
//@ levels: Os
//@ total: is_even visits=1000001
//@ total: is_odd visits=1000000
#include <stdio.h>

#include "../keep.h"

int is_odd(unsigned n);
KEEP int is_even(unsigned n) { effects++; return n ? is_odd(n - 1) : 1; }
KEEP int is_odd(unsigned n) { effects++; return n ? is_even(n - 1) : 0; }
KEEP void report(int even) { printf("%d after %d calls\n", even, effects); }

int main(void) {
    report(is_even(2000000));
    return effects != 2000001;
}
