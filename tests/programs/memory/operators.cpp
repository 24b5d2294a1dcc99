// `new` counts once, although it calls `malloc`. The C++ library allocates for its caller.
//@ env: SCOREP_MEMORY_RECORDING=true
//@ flags: -std=c++17 -fsized-deallocation
//@ tree:
//@   main
//@     forms()
//@       operator new(size_t) allocation_size=8 bytes_leaked=0
//@       operator delete(void*,size_t) deallocation_size=8
//@       operator new[](size_t) allocation_size=40 bytes_leaked=40
//@       operator new[](size_t,nothrow_t) allocation_size=5
//@       operator delete[](void*) deallocation_size=5
//@       operator new(size_t,align_val_t) allocation_size=256
//@       operator delete(void*,size_t,align_val_t) deallocation_size=256
//@     refused()
//@       operator new[](size_t) visits=1 allocation_size=0
//@     ...
//@     text()
//@       operator new(size_t) allocation_size=1001 bytes_leaked=0
//@       ...
#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

#include "../keep.h"

struct alignas(256) Wide {
    char bytes[256];
};

static void *volatile escaped;
static volatile size_t too_much = size_t(1) << 60;

KEEP void forms() {
    escaped = new double;
    delete static_cast<double *>(escaped);
    escaped = new int[10];
    escaped = new (std::nothrow) char[5];
    delete[] static_cast<char *>(escaped);
    escaped = new Wide;
    delete static_cast<Wide *>(escaped);
}

KEEP void refused() { escaped = new char[too_much]; }

KEEP void text() {
    std::string letters(1000, 'x');
    escaped = letters.data();
}

int main() {
    forms();
    try {
        refused();
    } catch (const std::bad_alloc &) {
        std::puts("refused");
    }
    text();
}
