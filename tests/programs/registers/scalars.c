// Every integer, SSE and x87 register that carries an argument or a result survives a probe.
//@ levels: O0 O2
//@ probes: fast portable
//@ total: integers visits=3000
//@ total: doubles visits=3000
//@ total: extended visits=3000
//@ total: extended_pair visits=3000
//@ total: variadic visits=3000
#include <stdarg.h>

#include "parts/exercise.h"

struct integers { long rax, rdx; };
struct doubles { double xmm0, xmm1; };

KEEP struct integers integers(long a, long b, long c, long d, long e, long f) {
    return (struct integers){a + 2 * b + 3 * c, d + 2 * e + 3 * f};
}

KEEP struct doubles doubles(double a, double b, double c, double d, double e, double f, double g,
                            double h) {
    return (struct doubles){a + 2 * b + 3 * c + 4 * d, e + 2 * f + 3 * g + 4 * h};
}

KEEP long double extended(long double x) { return x + 0x1p-50L; }
KEEP _Complex long double extended_pair(long double x) { return __builtin_complex(x, -x); }

// The caller says in `al` how many vector registers it filled.
KEEP double variadic(int count, ...) {
    va_list arguments;
    double sum = 0;
    va_start(arguments, count);
    while (count--) sum += va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

void exercise(void) {
    REPEAT(i) {
        struct integers got = integers(i, i + 1, i + 2, i + 3, i + 4, i + 5);
        EXPECT(got.rax == 6 * i + 8 && got.rdx == 6 * i + 26);
    }
    REPEAT(i) {
        struct doubles got = doubles(i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6, i + 7);
        EXPECT(got.xmm0 == 10 * i + 20 && got.xmm1 == 10 * i + 60);
    }
    REPEAT(i) EXPECT(extended(i) - i == 0x1p-50L);
    REPEAT(i) {
        _Complex long double got = extended_pair(i);
        EXPECT(__real__ got == i && __imag__ got == -i);
    }
    REPEAT(i) EXPECT(variadic(9, 1. * i, 1., 2., 3., 4., 5., 6., 7., 8.) == i + 36);
}
