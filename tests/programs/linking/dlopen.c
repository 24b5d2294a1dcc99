// A library that is loaded later is measured from its constructor on.
//@ probes: fast portable
//@ plugin: parts/solver.c
//@ link-flags: -ldl
//@ tree:
//@   main visits=1
//@     load_solver visits=1
//@     solve visits=1 file=solver.c line=${solve}
//@       helper visits=1 file=solver.c
//@       twice visits=1
#include <dlfcn.h>
#include <stdio.h>

int twice(int n) { return 2 * n; }

int main(void) {
    void *library = dlopen("./libsolver.so", RTLD_NOW);
    if (!library) return 1;
    int (*solve)(int (*)(int)) = dlsym(library, "solve");
    printf("%d\n", solve(twice));
}
