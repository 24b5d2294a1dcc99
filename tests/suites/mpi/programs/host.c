// Loads MPI as Python loads mpi4py: out of the global scope.
#define _GNU_SOURCE
#include <dlfcn.h>

int main(void) {
    // Libraries that can do without MPI look for it like this, and find our name.
    int (*initialized)(int *) = dlsym(RTLD_DEFAULT, "MPI_Initialized"), flag = 1;
    if (initialized && (initialized(&flag) != 0 || flag)) return 1;
    int (*ring)(void) = dlsym(dlopen("./ring.so", RTLD_NOW | RTLD_LOCAL), "ring");
    return ring();
}
