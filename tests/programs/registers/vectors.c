// Vector arguments and results survive a probe in their whole width.
//@ levels: O0 O2
//@ total: combine visits=3000
//@ case: avx
//@ cpu: avx
//@ flags: -mavx -DLANES=4
//@ probes: fast portable
//@ case: avx512
//@ cpu: avx512f
//@ flags: -mavx512f -DLANES=8
#include "parts/exercise.h"

typedef double vector __attribute__((vector_size(LANES * sizeof(double))));

KEEP vector combine(vector a, vector b, vector c, vector d, vector e, vector f, vector g, vector h) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

void exercise(void) {
    REPEAT(i) {
        vector x;
        for (int lane = 0; lane < LANES; lane++) x[lane] = i + 10 * lane;
        vector got = combine(x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7);
        for (int lane = 0; lane < LANES; lane++) EXPECT(got[lane] == 36 * x[lane] + 168);
    }
}
