// Every way to name a range or a mark.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no
//@ levels: O0 O2
//@ not-stderr: warning
//@ tree:
//@   main visits=1
//@     outer visits=1 paradigm=user file=NVTX
//@       wïde €𝄞 visits=1
//@         work visits=1
//@       registered visits=3 file=NVTX:solver
//@         work visits=3
//@       wide registered visits=1 file=NVTX:größe
//@       <a> & "b" visits=1
//@       wide mark visits=1
//@       attributes visits=3
//@       wide attributes visits=1
//@     started visits=1
//@       wide started visits=1
//@         work visits=1
//@     attributes visits=1 file=NVTX:solver
//@     <unnamed NVTX range> visits=3
//@     buffer 0 visits=1
//@     buffer 1 visits=1
#include <assert.h>
#include <nvtx3/nvToolsExt.h>

#include "../keep.h"

KEEP void work(void) { effects++; }

// Without a tool, NVTX knows no levels.
#define HAS_LEVEL(level, call)                                                                     \
    do {                                                                                           \
        int found = call;                                                                          \
        assert(found == (is_tracked ? level : NVTX_NO_PUSH_POP_TRACKING));                         \
    } while (0)

int main(void) {
    nvtxEventAttributes_t event = {.version = NVTX_VERSION, .size = sizeof event};
    nvtxDomainHandle_t solver = nvtxDomainCreateA("solver"), wide = nvtxDomainCreateW(L"größe");
    int is_tracked = solver != NULL;
    assert(solver == nvtxDomainCreateA("solver"));
    nvtxNameOsThreadA(1, "not recorded");

    HAS_LEVEL(0, nvtxRangePushA("outer"));
    HAS_LEVEL(1, nvtxRangePushW(L"wïde €𝄞"));
    work();
    HAS_LEVEL(1, nvtxRangePop());
    event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message.registered = nvtxDomainRegisterStringA(solver, "registered");
    for (int i = 0; i < 3; i++) {
        HAS_LEVEL(0, nvtxDomainRangePushEx(solver, &event));
        work();
        HAS_LEVEL(0, nvtxDomainRangePop(solver));
    }
    event.message.registered = nvtxDomainRegisterStringW(wide, L"wide registered");
    nvtxDomainMarkEx(wide, &event);
    nvtxMarkA("<a> & \"b\"");
    nvtxMarkW(L"wide mark");
    event.messageType = NVTX_MESSAGE_TYPE_UNICODE;
    event.message.unicode = L"wide attributes";
    nvtxMarkEx(&event);
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = "attributes";
    nvtxMarkEx(&event);
    nvtxRangeEnd(nvtxRangeStartEx(&event));
    nvtxRangePushEx(&event);
    nvtxRangePop();
    HAS_LEVEL(0, nvtxRangePop());

    nvtxRangeId_t first = nvtxRangeStartA("started"), second = nvtxRangeStartW(L"wide started");
    work();
    nvtxRangeEnd(second);
    nvtxRangeEnd(second);
    nvtxRangeEnd(first);
    nvtxDomainRangeEnd(solver, nvtxDomainRangeStartEx(solver, &event));

    nvtxMarkA(NULL);
    nvtxMarkEx(NULL);
    event.messageType = NVTX_MESSAGE_UNKNOWN;
    nvtxMarkEx(&event);
    for (char name[] = "buffer 0"; name[7] < '2'; name[7]++) nvtxMarkA(name);
    nvtxDomainDestroy(solver);
}
