// What the GPU suite runs. The argument names a workload, which prints what only it can know as
// NAME=VALUE. check/checks.rs holds the counts and sizes that are expected of each.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#define CHECK(CALL)                                                                             \
    do {                                                                                        \
        cudaError_t error = (CALL);                                                             \
        if (error != cudaSuccess) {                                                             \
            std::fprintf(stderr, "%s: %s\n", #CALL, cudaGetErrorString(error));                 \
            std::exit(1);                                                                       \
        }                                                                                       \
    } while (0)

// A host function that the checks look for by name.
#define NAMED extern "C" __attribute__((noipa))

// About 50 ms. The cycle counter is not the timer that CUPTI and events read.
constexpr long long LONG_KERNEL = 100000000;

extern "C" {
__global__ void tick() {}
__global__ void in_graph() {}
__global__ void from_thread() {}
__global__ void on_each_device() {}
__global__ void after_reset() {}
__global__ void gate(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}
__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}
}

NAMED void wait_for_gpu() {
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

static cudaStream_t new_stream() {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

// CUDA loads a kernel at its first use, and may wait for the device to do so.
template <class Kernel> static void load(Kernel *kernel) {
    cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, kernel));
}

NAMED void first_caller() {
    for (int i = 0; i < 100; i++) tick<<<1, 32>>>();
}

NAMED void second_caller() {
    for (int i = 0; i < 50; i++) tick<<<2, 64>>>();
}

static void launch_graph() {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    load(in_graph);
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < 3; i++) in_graph<<<1, 1, 0, stream>>>();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int i = 0; i < 10; i++) CHECK(cudaGraphLaunch(executable, stream));
    wait_for_gpu();
}

static void launch_from_thread() {
    cudaStream_t stream = new_stream();
    for (int i = 0; i < 25; i++) from_thread<<<1, 1, 0, stream>>>();
    wait_for_gpu();
}

static void counts() {
    first_caller();
    second_caller();
    wait_for_gpu();
    launch_graph();
    std::thread one(launch_from_thread), other(launch_from_thread);
    one.join();
    other.join();

    int devices;
    CHECK(cudaGetDeviceCount(&devices));
    for (int device = 0; device < devices; device++) {
        CHECK(cudaSetDevice(device));
        for (int i = 0; i < 5; i++) on_each_device<<<1, 1>>>();
        wait_for_gpu();
    }
    std::printf("devices=%d\n", devices);

    // This ends a context of this process; the device itself is not touched.
    CHECK(cudaDeviceReset());
    for (int i = 0; i < 7; i++) after_reset<<<1, 1>>>();
    wait_for_gpu();
}

static void copies() {
    constexpr size_t MIB = 1 << 20;
    void *host, *device, *other;
    CHECK(cudaMallocHost(&host, MIB));
    CHECK(cudaMalloc(&device, MIB));
    CHECK(cudaMalloc(&other, MIB));
    std::memset(host, 1, MIB);
    for (int i = 0; i < 3; i++) CHECK(cudaMemcpy(device, host, MIB, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(other, device, MIB / 2, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemset(device, 0, MIB));
    wait_for_gpu();
    cudaStream_t stream = new_stream();
    for (int i = 0; i < 2; i++)
        CHECK(cudaMemcpyAsync(host, other, MIB / 4, cudaMemcpyDeviceToHost, stream));
    wait_for_gpu();
}

static void overlap() {
    cudaStream_t streams[] = {new_stream(), new_stream()};
    load(spin);
    // A tool's work at the first launch into a stream must not keep the two kernels apart.
    for (cudaStream_t stream : streams) tick<<<1, 1, 0, stream>>>();
    wait_for_gpu();
    for (cudaStream_t stream : streams) spin<<<1, 1, 0, stream>>>(LONG_KERNEL);
    wait_for_gpu();
}

static void times() {
    cudaStream_t stream = new_stream();
    cudaEvent_t before, after;
    CHECK(cudaEventCreate(&before));
    CHECK(cudaEventCreate(&after));
    load(spin);
    double seconds = 0;
    for (int i = 0; i < 5; i++) {
        // The rest is queued while this runs, so that the events do not time the launch.
        gate<<<1, 1, 0, stream>>>(LONG_KERNEL);
        CHECK(cudaEventRecord(before, stream));
        spin<<<1, 1, 0, stream>>>(LONG_KERNEL);
        CHECK(cudaEventRecord(after, stream));
        wait_for_gpu();
        float milliseconds;
        CHECK(cudaEventElapsedTime(&milliseconds, before, after));
        seconds += milliseconds / 1e3;
    }
    std::printf("seconds=%.9f\n", seconds);
}

// The device is idle at each launch, and two seconds let the clocks drift apart.
static void order() {
    for (int i = 0; i < 200; i++) {
        tick<<<1, 1>>>();
        wait_for_gpu();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

// A batch fits into the driver's queue, so that no launch waits for the device.
static void overhead() {
    constexpr int BATCH = 250, BATCHES = 200, WARM_UP = 10;
    std::chrono::duration<double, std::micro> total{};
    for (int batch = -WARM_UP; batch < BATCHES; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < BATCH; i++) tick<<<1, 1>>>();
        if (batch >= 0) total += std::chrono::steady_clock::now() - start;
        wait_for_gpu();
    }
    std::printf("launches=%d\n", BATCH * (BATCHES + WARM_UP));
    std::printf("microseconds=%.4f\n", total.count() / (BATCH * BATCHES));
}

static void device() {
    cudaDeviceProp properties;
    int devices, driver;
    CHECK(cudaGetDeviceCount(&devices));
    CHECK(cudaGetDeviceProperties(&properties, 0));
    CHECK(cudaDriverGetVersion(&driver));
    std::printf("%d x %s, with a driver for CUDA %d.%d\n", devices, properties.name, driver / 1000,
                driver % 1000 / 10);
}

int main(int count, char **arguments) {
    const struct {
        const char *name;
        void (*run)();
    } workloads[] = {{"device", device}, {"counts", counts}, {"copies", copies},
                     {"overlap", overlap}, {"times", times}, {"order", order},
                     {"overhead", overhead}};
    for (auto workload : workloads) {
        if (count == 2 && !std::strcmp(arguments[1], workload.name)) {
            workload.run();
            return 0;
        }
    }
    std::fputs("the one argument must name a workload\n", stderr);
    return 2;
}
