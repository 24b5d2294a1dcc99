// A program that traps on any floating-point exception is not killed by the runtime's arithmetic.
//@ link-flags: -lm
//@ flags: -D_GNU_SOURCE -DCALLS=200000
//@ total: nothing throttled=yes
#include <fenv.h>

#include "parts/exercise.h"

KEEP void nothing(void) { effects = 0; }

void exercise(void) {
    feenableexcept(FE_ALL_EXCEPT);
    REPEAT(i) nothing();
}
