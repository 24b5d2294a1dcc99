// Computes 30 calls below `main`. The argument is the number of passes.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static unsigned long descend(int depth, unsigned long state) {
    if (depth > 1) {
        state = descend(depth - 1, state);
        __asm__ volatile("" : "+r"(state));
        return state;
    }
    for (int turn = 0; turn < 1000000; turn++) state = (state ^ state >> 7) * 6364136223846793005 + 1;
    return state;
}

int main(int argc, char **argv) {
    unsigned long state = 1;
    for (int pass = argc > 1 ? atoi(argv[1]) : 1; pass > 0; pass--) state = descend(30, state);
    printf("%lu\n", state);
}
