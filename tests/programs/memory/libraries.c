// Libraries allocate for their caller, also after `dlopen`. The C library's own blocks do not show.
//@ env: SCOREP_MEMORY_RECORDING=true
//@ compilers: gcc
//@ plain-library: parts/maker.c
//@ plugin: parts/loaded.c
//@ tree:
//@   main
//@     malloc visits=2 allocation_size=140 bytes_leaked=0
//@     replace visits=2
//@       free deallocation_size=140
//@       calloc allocation_size=66 bytes_leaked=66
#include <dlfcn.h>
#include <stdio.h>

void *make(size_t size);

int main(void) {
    for (int i = 0; i < 2; i++) {
        void *library = dlopen("./libloaded.so", RTLD_LAZY);
        ((void (*)(void *))dlsym(library, "replace"))(make(70));
        printf("%d\n", !dlsym(library, "missing") && dlerror());
        dlclose(library);
    }
    printf("%d\n", dlsym(RTLD_NEXT, "make") == (void *)make);
}
