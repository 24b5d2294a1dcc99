// Past the limit, calls on new paths are folded. Known paths go on counting.
//@ probes: fast portable
//@ env: SCOREP_PROFILING_MAX_CALLPATHS=5
//@ stderr: warning: a thread has more than 5 call paths
//@ not-stderr: nested deeper
//@ tree:
//@   main visits=1
//@     left visits=2
//@       left visits=2
//@         left visits=2
//@         COLLAPSE visits=2
//@       COLLAPSE visits=6
//@     COLLAPSE visits=14
#include "../keep.h"

void right(int levels);
KEEP void left(int levels) { effects++; if (levels) left(levels - 1), right(levels - 1); }
KEEP void right(int levels) { effects--; if (levels) left(levels - 1), right(levels - 1); }

int main(void) {
    for (int i = 0; i < 2; i++) left(2), right(2);
}
