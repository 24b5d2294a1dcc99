/* The runtime, the driver, and GPUs whose streams do their work one piece after another. */
#include "inside.h"

enum { DEVICES = 2, STREAMS = 32 };

struct CUctx_st {
    uint32_t number, device;
    uint64_t free_at[STREAMS];
};

static pthread_mutex_t devices_lock = PTHREAD_MUTEX_INITIALIZER;
static CUcontext primary[DEVICES];
static _Atomic uint32_t contexts, correlations;
static _Thread_local int device;
static _Thread_local CUcontext current;

typedef struct {
    CUpti_CallbackDomain domain;
    CUpti_CallbackId id;
    CUpti_CallbackData data;
} Call;

static void take_down(void) { is_taken_down = true; }

static Call enter(CUpti_CallbackDomain domain, CUpti_CallbackId id, const char *name,
                  const void *parameters, uint32_t correlation) {
    Call call = {domain, id, {.callbackSite = CUPTI_API_ENTER, .functionName = name,
                              .functionParams = parameters, .context = current,
                              .correlationId = correlation}};
    call_back(domain, id, &call.data);
    return call;
}

static CUresult leave(Call call, CUresult result) {
    call.data.callbackSite = CUPTI_API_EXIT;
    call.data.functionReturnValue = &result;
    call.data.context = current;
    call_back(call.domain, call.id, &call.data);
    return result;
}

/* As in CUDA, a thread has no context until it is inside its first call. */
static void attach(void) {
    pthread_mutex_lock(&devices_lock);
    if (!primary[device]) {
        if (!contexts) atexit(take_down);
        primary[device] = calloc(1, sizeof *current);
        *primary[device] = (struct CUctx_st){.number = ++contexts, .device = device};
    }
    current = primary[device];
    pthread_mutex_unlock(&devices_lock);
}

#define DRIVER(name, parameters, correlation) \
    enter(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, #name, parameters, correlation)

/* Opens `outer` and `inner`, and names the `correlation` that records carry. */
#define CALLS(name, version, driver, parameters)                                                 \
    Call outer = enter(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##name##_##version, \
                       #name, NULL, ++correlations);                                             \
    attach();                                                                                    \
    uint32_t correlation = has_quirk("own-numbers") ? ++correlations : outer.data.correlationId; \
    Call inner = DRIVER(driver, parameters, correlation)
#define RETURN(result) leave(outer, leave(inner, result))

#define SUBMIT(record, part, stream, duration, correlation) \
    do {                                                    \
        record.part.deviceId = current->device;             \
        record.part.contextId = current->number;            \
        record.part.streamId = stream;                      \
        record.part.correlationId = correlation;            \
        schedule(&record, stream, duration);                \
    } while (0)

static void schedule(Record *record, int stream, long duration) {
    pthread_mutex_lock(&devices_lock);
    uint64_t start = now();
    if (start < current->free_at[stream]) start = current->free_at[stream];
    current->free_at[stream] = start + duration * 1000;
    pthread_mutex_unlock(&devices_lock);
    START(record) = start - (has_quirk("early") ? 5000000 : 0);
    END(record) = START(record) + duration * 1000;
    add_record(record);
}

static void run_kernel(const char *name, int stream, long duration, uint32_t correlation) {
    CUpti_ActivityKind serial = CUPTI_ACTIVITY_KIND_KERNEL;
    Record record = {.kernel = {
        .kind = is_enabled(serial) ? serial : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
        .name = name, .gridX = 2, .gridY = 3, .gridZ = 5, .blockX = 32, .blockY = 4, .blockZ = 2,
        .staticSharedMemory = 1024, .dynamicSharedMemory = 48, .localMemoryPerThread = 16,
        .registersPerThread = 40}};
    SUBMIT(record, kernel, stream, duration, correlation);
}

static void run_copy(int direction, size_t bytes, int stream, long duration, uint32_t correlation) {
    Record record = {.copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY, .copyKind = direction, .bytes = bytes}};
    if (direction == PEER) {
        record.any.kind = CUPTI_ACTIVITY_KIND_MEMCPY2;
        SUBMIT(record, peer, stream, duration, correlation);
    } else {
        SUBMIT(record, copy, stream, duration, correlation);
    }
}

static void wait_for_current(void) {
    for (int stream = 0; stream < STREAMS; stream++) sleep_until(current->free_at[stream]);
}

CUresult cuCtxSetCurrent(CUcontext context) {
    REQUIRE(!is_taken_down && (!context || context->number));
    Call call = DRIVER(cuCtxSetCurrent, NULL, ++correlations);
    current = context;
    return leave(call, CUDA_SUCCESS);
}

CUresult cuCtxSynchronize(void) {
    Call call = DRIVER(cuCtxSynchronize, NULL, ++correlations);
    wait_for_current();
    return leave(call, CUDA_SUCCESS);
}

void gpu_set_device(int number) { device = number; }

void gpu_launch(const char *kernel, int stream, long duration) {
    CALLS(cudaLaunchKernel, v7000, cuLaunchKernel, NULL);
    run_kernel(kernel, stream, duration, correlation);
    RETURN(CUDA_SUCCESS);
}

void gpu_launch_by_driver(const char *kernel, int stream, long duration) {
    attach();
    Call call = DRIVER(cuLaunchKernel, NULL, ++correlations);
    run_kernel(kernel, stream, duration, call.data.correlationId);
    leave(call, CUDA_SUCCESS);
}

void gpu_capture(void) {
    CALLS(cudaLaunchKernel, v7000, cuLaunchKernel, NULL);
    RETURN(CUDA_SUCCESS);
}

void gpu_launch_graph(void) {
    CALLS(cudaGraphLaunch, v10000, cuGraphLaunch, NULL);
    run_kernel("node", 21, 100, correlation);
    run_kernel("node", 22, 100, correlation);
    run_copy(TO_HOST, 64, 21, 10, correlation);
    RETURN(CUDA_SUCCESS);
}

void gpu_copy(int direction, size_t bytes, int stream, long duration) {
    CALLS(cudaMemcpyAsync, v3020, cuMemcpyAsync, NULL);
    run_copy(direction, bytes, stream, duration, correlation);
    RETURN(CUDA_SUCCESS);
}

void gpu_fill(size_t bytes, int stream) {
    CALLS(cudaMemsetAsync, v3020, cuMemsetD8Async, NULL);
    Record record = {.fill = {.kind = CUPTI_ACTIVITY_KIND_MEMSET, .bytes = bytes}};
    SUBMIT(record, fill, stream, 10, correlation);
    RETURN(CUDA_SUCCESS);
}

void gpu_synchronize(void) {
    CALLS(cudaDeviceSynchronize, v3020, cuCtxSynchronize, NULL);
    wait_for_current();
    RETURN(CUDA_SUCCESS);
}

unsigned long long gpu_allocate(size_t bytes) {
    CUdeviceptr address = 0;
    CALLS(cudaMalloc, v3020, cuMemAlloc_v2, (&(cuMemAlloc_v2_params){&address, bytes}));
    if (bytes <= 1ull << 40) address = (CUdeviceptr)correlation << 40;
    RETURN(address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
    return address;
}

unsigned long long gpu_allocate_rows(size_t width, size_t height) {
    CUdeviceptr address = 0;
    size_t pitch = 0;
    cuMemAllocPitch_v2_params parameters = {&address, &pitch, width, height, 4};
    CALLS(cudaMallocPitch, v3020, cuMemAllocPitch_v2, &parameters);
    address = (CUdeviceptr)correlation << 40;
    pitch = (width + 511) / 512 * 512;
    RETURN(CUDA_SUCCESS);
    return address;
}

void gpu_free(unsigned long long address) {
    CALLS(cudaFree, v3020, cuMemFree_v2, &(cuMemFree_v2_params){address});
    RETURN(CUDA_SUCCESS);
}

void gpu_reset(void) {
    CALLS(cudaDeviceReset, v3020, cuDevicePrimaryCtxReset_v2, NULL);
    call_back(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
              &(CUpti_ResourceData){.context = current});
    abandon_records(current->number);
    current->number = 0;
    current = primary[device] = NULL;
    RETURN(CUDA_SUCCESS);
}
