// Sizes are those asked for. A leak belongs to the call that made the block, or last resized it.
//@ env: SCOREP_MEMORY_RECORDING=true
//@ flags: -fno-builtin -w
//@ tree:
//@   main
//@     balanced
//@       malloc visits=1 allocation_size=100 bytes_leaked=0 maximum_heap_memory_allocated=100 paradigm=memory role=allocate
//@       calloc allocation_size=60 maximum_heap_memory_allocated=160
//@       realloc allocation_size=1000 deallocation_size=100 maximum_heap_memory_allocated=1060 role=reallocate
//@       posix_memalign allocation_size=7
//@       aligned_alloc allocation_size=128
//@       strdup allocation_size=4 maximum_heap_memory_allocated=1199
//@       free visits=6 deallocation_size=1199 role=deallocate
//@     leaking
//@       malloc visits=3000 allocation_size=30000 bytes_leaked=9990
//@       reallocarray allocation_size=35 deallocation_size=10 bytes_leaked=35
//@     releasing
//@       free visits=2000 deallocation_size=20000
//@     failing
//@       malloc visits=2 allocation_size=9 bytes_leaked=9
//@       realloc visits=1 allocation_size=0 deallocation_size=0
//@       posix_memalign visits=1 allocation_size=0
//@     through_pointers
//@       malloc allocation_size=11 bytes_leaked=0
//@       free deallocation_size=11
//@ case: lazy
//@ trace: METRIC 0 \d+ .*"Host Memory" <\d+>; UINT64; 1199
//@ case: sealed
//@ compilers: gcc
//@ link-flags: -Wl,-z,now,-z,relro -fno-plt
//@ case: fixed_address
//@ compilers: gcc
//@ link-flags: -fno-pie -no-pie
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../keep.h"

static void *kept[3000];
static void (*volatile in_data)(void *) = free;

KEEP void balanced(void) {
    void *grown = malloc(100), *zeros = calloc(3, 20), *aligned;
    grown = realloc(grown, 1000);
    posix_memalign(&aligned, 64, 7);
    void *blocks[] = {grown, zeros, aligned, aligned_alloc(64, 128), NULL, NULL};
    blocks[4] = strdup("abc");
    for (int i = 0; i < 6; i++) free(blocks[i]);
}

KEEP void leaking(void) {
    for (int i = 0; i < 3000; i++) kept[i] = malloc(10);
    kept[2999] = reallocarray(kept[2999], 5, 7);
}

KEEP void releasing(void) {
    for (int i = 0; i < 2000; i++) free(kept[i]);
}

KEEP void failing(void) {
    errno = EDOM;
    void *block = malloc(9), *other;
    printf("%d", errno);
    printf(" %p", malloc(-1));
    printf(" %d", errno);
    printf(" %p %d\n", realloc(block, -1), posix_memalign(&other, 3, 8));
}

KEEP void through_pointers(void) {
    void *(*volatile in_code)(size_t) = malloc;
    in_data(in_code(11));
    printf("%d\n", in_data == free);
}

int main(void) {
    balanced();
    leaking();
    releasing();
    failing();
    through_pointers();
}
