// Ranges that cannot nest are shown in pieces, with one visit and all of their time.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no
//@ levels: O0 O2
//@ stderr: shown in pieces: 'early', 'late'$
//@ stderr: still open at the end.*: 'forgotten'$
//@ stderr: an NVTX pop had no push
//@ tree:
//@   main visits=1
//@     opens visits=1
//@       crossing visits=0 interruptions=1
//@         work visits=1
//@     crossing visits=1
//@       work visits=1
//@       closes visits=0 interruptions=1
//@     closes visits=1
//@       work visits=1
//@     opens_and_waits visits=1
//@       waiting visits=0 interruptions=1
//@     waiting visits=1
//@       closes_and_waits visits=0 interruptions=1
//@     closes_and_waits visits=1
//@     early visits=1
//@       late visits=0 interruptions=1
//@         work visits=1
//@     late visits=1
//@       work visits=1
//@     forgotten visits=0 interruptions=1
//@       work visits=1
//@   forgotten visits=1
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include "../keep.h"

KEEP void work(void) { effects++; }

KEEP void opens(void) {
    nvtxRangePushA("crossing");
    work();
}

KEEP void closes(void) {
    nvtxRangePop();
    work();
}

KEEP void opens_and_waits(void) {
    nvtxRangePushA("waiting");
    usleep(1000);
}

KEEP void closes_and_waits(void) {
    nvtxRangePop();
    usleep(1000);
}

int main(void) {
    opens();
    work();
    closes();
    opens_and_waits();
    closes_and_waits();

    nvtxRangeId_t early = nvtxRangeStartA("early"), late = nvtxRangeStartA("late");
    work();
    nvtxRangeEnd(early);
    work();
    nvtxRangeEnd(late);

    nvtxRangePop();
    nvtxRangePushA("forgotten");
    work();
}
