// Calls an empty function as often as its first argument says. Given a second, it reads the
// time-stamp counter twice instead of each call.
#include <stdlib.h>
#include <x86intrin.h>

__attribute__((noinline)) void empty(void) { __asm__ volatile(""); }

int main(int argc, char **argv) {
    long visits = atol(argv[1]);
    if (argc > 2) {
        while (visits--) __asm__ volatile("" : : "r"(__rdtsc()), "r"(__rdtsc()));
    } else {
        while (visits--) empty();
    }
}
