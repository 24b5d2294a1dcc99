/* CUPTI's callback API. */
#include "inside.h"

enum { DOMAINS = 8, IDS = 1024 };

_Atomic bool is_taken_down;
_Thread_local int callback_domain;
static CUpti_CallbackFunc subscriber;
static bool enabled[DOMAINS][IDS];

bool has_quirk(const char *name) {
    const char *quirks = getenv("STAND_IN");
    return quirks && strstr(quirks, name);
}

bool is_subscribed(void) { return subscriber; }

void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
    if (!subscriber || !enabled[domain][id]) return;
    int outer = callback_domain;
    callback_domain = domain;
    subscriber(NULL, domain, id, data);
    callback_domain = outer;
}

CUptiResult cuptiGetVersion(uint32_t *version) {
    *version = has_quirk("old") ? 17 : CUPTI_API_VERSION;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text) {
    *text = result == CUPTI_ERROR_NOT_COMPATIBLE ? "CUPTI_ERROR_NOT_COMPATIBLE" : NULL;
    return *text ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback, void *data) {
    (void)data;
    if (subscriber || has_quirk("held")) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    subscriber = callback;
    *handle = (void *)&subscriber;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle) {
    REQUIRE(handle == (void *)&subscriber);
    subscriber = NULL;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    REQUIRE(handle == (void *)&subscriber);
    if (domain >= CUPTI_CB_DOMAIN_SIZE || id >= IDS) return CUPTI_ERROR_INVALID_PARAMETER;
    enabled[domain][id] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle,
                              CUpti_CallbackDomain domain) {
    for (int id = 0; id < IDS; id++) cuptiEnableCallback(enable, handle, domain, id);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char **name) {
#define DRIVER(name) [CUPTI_CB_DOMAIN_DRIVER_API][CUPTI_DRIVER_TRACE_CBID_##name] = #name
#define RUNTIME(name) [CUPTI_CB_DOMAIN_RUNTIME_API][CUPTI_RUNTIME_TRACE_CBID_##name] = #name
    static const char *const names[DOMAINS][IDS] = {
        DRIVER(cuLaunchKernel),     RUNTIME(cudaLaunchKernel_v7000),
        DRIVER(cuGraphLaunch),      RUNTIME(cudaGraphLaunch_v10000),
        DRIVER(cuMemcpyAsync),      RUNTIME(cudaMemcpyAsync_v3020),
        DRIVER(cuMemsetD8Async),    RUNTIME(cudaMemsetAsync_v3020),
        DRIVER(cuCtxSynchronize),   RUNTIME(cudaDeviceSynchronize_v3020),
        DRIVER(cuMemAlloc_v2),      RUNTIME(cudaMalloc_v3020),
        DRIVER(cuMemAllocPitch_v2), RUNTIME(cudaMallocPitch_v3020),
        DRIVER(cuMemFree_v2),       RUNTIME(cudaFree_v3020),
        DRIVER(cuCtxSetCurrent),    RUNTIME(cudaDeviceReset_v3020),
        DRIVER(cuDevicePrimaryCtxReset_v2),
    };
#undef DRIVER
#undef RUNTIME
    *name = domain < CUPTI_CB_DOMAIN_SIZE && id < IDS ? names[domain][id] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

void stand_in_fail(void) {
#if CUPTI_API_VERSION >= 28
    call_back(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, &(CUpti_StateData){0});
#endif
    subscriber = NULL;
    is_taken_down = true;
}
