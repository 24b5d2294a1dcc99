// The program's allocator is instrumented, and libc and the loader call it too.
//@ probes: fast portable
//@ flags: -fno-builtin
//@ env: SCOREP_THROTTLE=off
//@ tree:
//@   ...
//@   main visits=1
//@     ...
//@     churn visits=1
//@       malloc visits=3000
//@         carve visits=3000
//@       free visits=3000
#include <stdio.h>
#include <string.h>

#include "../keep.h"

enum { HEADER = 16 };
static _Alignas(HEADER) char arena[1 << 24];
static size_t used;
// Entering it twice would hang.
static _Atomic int is_locked;

KEEP void *carve(size_t size) {
    char *block = arena + used + HEADER;
    used += HEADER + (size + HEADER - 1) / HEADER * HEADER;
    ((size_t *)block)[-1] = size;
    return block;
}

KEEP void *malloc(size_t size) {
    while (is_locked++) is_locked--;
    void *block = carve(size);
    is_locked--;
    return block;
}

KEEP void free(void *block) { effects++; }
KEEP void *calloc(size_t count, size_t size) { return malloc(count * size); }

KEEP void *realloc(void *old, size_t size) {
    size_t kept = old ? ((size_t *)old)[-1] : 0;
    return memcpy(malloc(size), old ? old : arena, kept < size ? kept : size);
}

KEEP void churn(void) {
    for (int i = 0; i < 3000; i++) free(strdup("text"));
}

int main(void) {
    churn();
    puts("done");
}
