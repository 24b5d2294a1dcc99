// Without a GPU the launch fails, and the host's part is still measured.
#include <nvtx3/nvToolsExt.h>

__global__ void kernel() {}

__attribute__((noinline)) void prepare() { nvtxMarkA("launching"); }

int main() {
    prepare();
    kernel<<<1, 1>>>();
    cudaDeviceSynchronize();
}
