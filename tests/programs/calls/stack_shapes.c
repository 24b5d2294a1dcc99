// Frames are matched by stack pointer, so arguments on the stack, variable-length arrays and a
// realigned stack must not confuse the tree.
//@ levels: O0 O2
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     growing visits=1
//@       touch visits=4
//@     realigned visits=1
//@       touch visits=1
//@     many_arguments visits=1
//@       touch visits=1
//@     touch visits=1
#include <stdio.h>

#include "../keep.h"

KEEP void touch(volatile char *byte) { *byte = effects++; }

KEEP void growing(void) {
    for (int i = 0; i < 4; i++) {
        char buffer[1000 * (effects % 3 + 1)];
        touch(buffer);
    }
}

KEEP void realigned(void) {
    _Alignas(256) char buffer[256];
    touch(buffer);
}

KEEP long many_arguments(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    char byte;
    touch(&byte);
    return a + b + c + d + e + f + g * h - i;
}

int main(void) {
    char byte;
    growing();
    realigned();
    printf("%ld\n", many_arguments(1, 2, 3, 4, 5, 6, effects, 8, 9));
    touch(&byte);
}
