// A tool that the user has chosen keeps NVTX.
//@ headers: cuda
//@ scorep-flags: --cuda
//@ env: SCOREP_CUDA_ENABLE=no
//@ compilers: gcc
//@ plain-library: parts/tool.c
//@ tree:
//@   main visits=1
//@ case: variable
//@ env: NVTX_INJECTION64_PATH=./libtool.so
//@ stderr: left to another tool: './libtool.so'
//@ stderr: the other tool is asked
//@ case: preloaded
//@ env: LD_PRELOAD=./libtool.so
//@ stderr: left to another tool: 'InitializeInjectionNvtx2Preinject'
#include <nvtx3/nvToolsExt.h>

int main(void) { nvtxMarkA("not ours"); }
