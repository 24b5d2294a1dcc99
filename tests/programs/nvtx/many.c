// Throttled functions in and around ranges, and more open ranges than a thread records.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no
//@ probes: fast portable
//@ stderr: started while 8 were open.*: 'request'$
//@ stderr: pushed while 256 were open.*: 'deep'$
//@ not-stderr: still open|pieces
//@ total: step visits=100000
//@ total: hot visits=100000
//@ total: tiny visits=10000..99999 throttled=yes
// Preempted before its return, a helper is seen around the range, and stays on.
//@ total: push visits=10000..100000 throttled=any
//@ total: request visits=1000
//@ env: SCOREP_PROFILING_MAX_CALLPATH_DEPTH=300
//@ total: deep visits=1000
#include <nvtx3/nvToolsExt.h>

#include "../keep.h"

KEEP void tiny(void) { effects++; }
KEEP void push(const char *name) { nvtxRangePushA(name); }
KEEP void pop(void) { nvtxRangePop(); }

KEEP void step(void) {
    push("hot");
    tiny();
    pop();
}

int main(void) {
    for (int i = 0; i < 100000; i++) step();

    nvtxRangeId_t requests[1000];
    for (int i = 0; i < 1000; i++) requests[i] = nvtxRangeStartA("request");
    for (int i = 0; i < 1000; i++) nvtxRangeEnd(requests[i]);
    for (int i = 0; i < 1000; i++) nvtxRangePushA("deep");
    for (int i = 0; i < 1000; i++) nvtxRangePop();
}
