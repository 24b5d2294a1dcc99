// Each level of a recursion is a node, direct or mutual.
//@ levels: O0 O2 O3
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     fibonacci visits=1
//@       fibonacci visits=2
//@         fibonacci visits=4
//@           fibonacci visits=2
//@     ping visits=1
//@       pong visits=1
//@         ping visits=1
//@           pong visits=1
#include <stdio.h>

#include "../keep.h"

KEEP int fibonacci(int n) {
    effects++;
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void pong(int n);
KEEP void ping(int n) { effects++; if (n) pong(n - 1); }
KEEP void pong(int n) { effects++; if (n) ping(n - 1); }

int main(void) {
    printf("%d\n", fibonacci(4));
    ping(3);
}
