// GCC saves the static chain around the entry probe, which shifts the stack pointer.
//@ compilers: gcc
//@ levels: O0 O2 Os
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     sum visits=1
//@       add visits=3
//@         leaf visits=3
//@       leaf visits=1
#include <stdio.h>

#include "../keep.h"

KEEP void leaf(void) { effects++; }

KEEP int sum(int scale) {
    int total = 0;
    KEEP void add(int n) {
        total += scale * n;
        leaf();
    }
    for (int n = 1; n <= 3; n++) add(n);
    leaf();
    return total;
}

int main(void) { printf("%d\n", sum(effects + 2)); }
