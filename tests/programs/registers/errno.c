// errno, the floating-point flags and the rounding mode pass through a probe in both directions,
// also through the one that switches its function off.
//@ link-flags: -lm
//@ probes: fast portable
//@ case: recorded
//@ total: swap_errno visits=3000
//@ total: nothing visits=6000
//@ case: throttled
//@ flags: -DCALLS=200000
//@ total: swap_errno throttled=yes
//@ total: nothing throttled=yes
#include <errno.h>
#include <fenv.h>

#include "parts/exercise.h"

KEEP int swap_errno(int new) {
    int old = errno;
    errno = new;
    return old;
}

KEEP void nothing(void) { effects = 0; }

void exercise(void) {
    REPEAT(i) {
        errno = 1000 + i;
        int seen = swap_errno(2000 + i);
        EXPECT(seen == 1000 + i && errno == 2000 + i);
    }

    feclearexcept(FE_ALL_EXCEPT);
    REPEAT(i) nothing();
    EXPECT(fetestexcept(FE_ALL_EXCEPT) == 0);

    feraiseexcept(FE_DIVBYZERO | FE_INVALID);
    fesetround(FE_UPWARD);
    REPEAT(i) nothing();
    EXPECT(fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INVALID));
    EXPECT(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
}
