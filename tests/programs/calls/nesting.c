// A function has one node per call path, and identical functions stay apart.
//@ levels: O0 O1 O2 O3 Os
//@ probes: fast portable
//@ locations: Master thread
//@ tree:
//@   main visits=1 paradigm=compiler role=function
//@     step visits=4
//@       left visits=8
//@       right visits=4
//@     left visits=1
#include <stdio.h>

#include "../keep.h"

KEEP static void left(void) { effects++; }
KEEP static void right(void) { effects++; }

KEEP void step(void) {
    left();
    right();
    left();
}

int main(void) {
    for (int i = 0; i < 4; i++) step();
    left();
    printf("%d\n", effects);
}
