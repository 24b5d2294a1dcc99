#include <nvtx3/nvToolsExt.h>

int main() { nvtxMarkA("on the host"); }
