// The executable's calls of its own `free` cannot be seen, so any number would be wrong.
//@ env: SCOREP_MEMORY_RECORDING=true
//@ compilers: gcc
//@ stderr: allocations are not recorded\n  cause: the executable defines 'free' itself
//@ total: malloc visits=0
#include <stdlib.h>

void __libc_free(void *);

__attribute__((no_instrument_function)) void free(void *block) { __libc_free(block); }

int main(void) {
    void *volatile block = malloc(5);
    free(block);
}
