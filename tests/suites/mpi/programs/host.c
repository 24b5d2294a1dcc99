// Loads MPI as Python loads mpi4py: out of the global scope.
#include <dlfcn.h>

int main(void) {
    int (*ring)(void) = dlsym(dlopen("./ring.so", RTLD_NOW | RTLD_LOCAL), "ring");
    return ring();
}
