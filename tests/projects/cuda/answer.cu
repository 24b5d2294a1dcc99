#include <nvtx3/nvToolsExt.h>

__managed__ int result;

template <class T> __global__ void fill(T *target) { *target = 1; }

// Without a GPU the launch fails, but all of the generated host code runs.
int answer() {
    fill<int><<<1, 1>>>(nullptr);
    nvtxNameCategoryA(1, "none");
    return 42;
}
