// What lies beyond the depth limit, which counts the root, folds into one node. The stack
// is far deeper than the event log is long. No visit is lost: of 20,202, the node has the rest.
//@ env: SCOREP_THROTTLE=off
//@ stderr: SCOREP_PROFILING_MAX_CALLPATH_DEPTH
//@ total: afterwards visits=1
//@ case: limit-4
//@ probes: fast portable
//@ env: SCOREP_PROFILING_MAX_CALLPATH_DEPTH=4
//@ tree:
//@   main visits=1
//@     descend visits=2
//@       descend visits=2
//@         COLLAPSE visits=20198
//@     afterwards visits=1
//@ case: default-limit
//@ total: descend visits=196
//@ total: COLLAPSE visits=20006
#include "../keep.h"

KEEP void descend(int levels) {
    if (levels) descend(levels - 1);
    effects++;
}

KEEP void afterwards(void) { effects++; }

int main(void) {
    descend(20000);
    descend(200);
    afterwards();
}
