// NVTX's own C++ classes leave no functions in the profile, and ranges are filtered by name.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no
//@ levels: O0 O2
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN
//@     EXCLUDE hidden*
//@   SCOREP_REGION_NAMES_END
//@ not-stderr: warning
//@ tree:
//@   main visits=1
//@     solve() visits=1
//@       solve visits=1 paradigm=user
//@         shown visits=1
//@           work() visits=1
//@         work() visits=1
#include <nvtx3/nvtx3.hpp>

#include "../keep.h"

KEEP void work() { effects++; }

KEEP void solve() {
    NVTX3_FUNC_RANGE();
    {
        nvtx3::scoped_range hidden{"hidden range"};
        nvtx3::scoped_range shown{"shown"};
        nvtx3::mark("hidden mark");
        work();
    }
    work();
}

int main() { solve(); }
