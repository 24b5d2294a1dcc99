// Ranges that constructors, destructors and other helpers open and close.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no
//@ levels: O0 O2
//@ flags: -std=c++17
//@ not-stderr: warning
//@ tree:
//@   main visits=1
//@     step() visits=2
//@       Range::Range(char const*) visits=2
//@       scoped visits=2 interruptions=0
//@         work() visits=2
//@         Range::~Range() visits=2 interruptions=0
//@     phases() visits=1
//@       begin(char const*) visits=1
//@         push(char const*) visits=1
//@       first visits=1
//@         work() visits=1
//@         next(char const*) visits=1
//@       second visits=1
//@         work() visits=1
//@     throws() visits=1
//@       Range::Range(char const*) visits=1
//@       thrown through visits=1
//@         fail() visits=1
//@         Range::~Range() visits=1
//@     work() visits=1
//@ case: fast
//@ case: hooks
//@ probes: portable
//@ compilers: gcc
#include <nvtx3/nvToolsExt.h>

#include "../keep.h"

struct Range {
    KEEP explicit Range(const char *name) { nvtxRangePushA(name); }
    KEEP ~Range() { nvtxRangePop(); }
};

KEEP void work() { effects++; }
KEEP void fail() { throw 1; }
KEEP void push(const char *name) { nvtxRangePushA(name); }
KEEP void begin(const char *name) { push(name); }

KEEP void next(const char *name) {
    nvtxRangePop();
    nvtxRangePushA(name);
}

KEEP void step() {
    Range range("scoped");
    work();
}

KEEP void phases() {
    begin("first");
    work();
    next("second");
    work();
    nvtxRangePop();
}

KEEP void throws() {
    Range range("thrown through");
    fail();
}

int main() {
    step();
    step();
    phases();
    try {
        throws();
    } catch (int) {
        work();
    }
}
