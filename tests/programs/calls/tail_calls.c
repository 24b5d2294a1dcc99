// A call in tail position stays a child of its caller.
//@ levels: O1 O2 O3 Os
//@ tree:
//@   main visits=1
//@     direct visits=1
//@       leaf visits=1
//@     indirect visits=1
//@       leaf visits=1
//@     count_down visits=1
//@       count_down visits=1
//@         count_down visits=1
#include <stdio.h>

#include "../keep.h"

KEEP int leaf(int n) { return n + effects++; }
KEEP int direct(int n) { return leaf(n + 1); }

int (*volatile chosen)(int) = leaf;
KEEP int indirect(int n) { return chosen(n + 2); }

KEEP int count_down(int n) { effects++; return n ? count_down(n - 1) : 7; }

int main(void) {
    printf("%d\n", direct(1));
    printf("%d\n", indirect(2));
    printf("%d\n", count_down(2));
}
