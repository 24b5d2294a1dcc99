// Recursion 100,000 deep costs 100 call paths.
//@ compilers: gcc
//@ probes: fast portable
//@ env: SCOREP_THROTTLE=off
//@ stderr: the call stack reached a depth of 100002
//@ total: descend visits=98
//@ total: COLLAPSE visits=99902
//@ total: after visits=1
#include "../keep.h"

KEEP void descend(int levels) {
    if (levels > 1) descend(levels - 1);
    effects++;
}

KEEP void after(void) { effects++; }

int main(void) {
    descend(100000);
    after();
}
