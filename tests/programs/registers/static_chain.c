// A nested function finds its host's variables through r10, which survives a probe.
//@ compilers: gcc
//@ levels: O0 O2
//@ total: shifted visits=3000
#include "parts/exercise.h"

void exercise(void) {
    volatile long shift = 0;
    KEEP long shifted(long n) { return n + shift++; }
    REPEAT(i) EXPECT(shifted(i) == 2 * i);
}
