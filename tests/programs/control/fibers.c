// A fiber's calls hang under the function that left the thread's own stack, wherever the fiber's
// stack lies. They are interrupted while it is suspended.
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     run visits=1
//@       schedule visits=1
//@         ping visits=1 interruptions=400
//@           pass visits=400 interruptions=400
//@             leaf visits=400
//@         pong visits=1 interruptions=399
//@           pass visits=400 interruptions=399
//@             leaf visits=399
//@         leaf visits=1
//@       generate visits=1
//@         yield_twice visits=1 interruptions=1
//@           leaf visits=2
//@         leaf visits=2
//@     descend visits=1
//@       descend visits=1
//@         descend visits=1
//@           leaf visits=1
//@ case: static
//@ arguments: static
//@ case: automatic
//@ arguments: automatic
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "../keep.h"

enum { STACK_SIZE = 1 << 16 };
static ucontext_t scheduler, fibers[2];

KEEP void leaf(void) { effects++; }

KEEP void pass(int from) {
    swapcontext(&fibers[from], &fibers[!from]);
    leaf();
}

// The end of the first leads back to the scheduler, and the second never ends.
KEEP void ping(int rounds) { while (rounds--) pass(0); }
KEEP void pong(int rounds) { while (rounds--) pass(1); }

KEEP void yield_twice(int unused) {
    leaf();
    swapcontext(&fibers[0], &scheduler);
    leaf();
    setcontext(&scheduler);
}

#define MAKE(index, stack, function) \
    getcontext(&fibers[index]); \
    fibers[index].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}; \
    fibers[index].uc_link = &scheduler; \
    makecontext(&fibers[index], (void (*)(void))function, 1, 400)

KEEP void schedule(char *stacks) {
    MAKE(0, stacks, ping);
    MAKE(1, stacks + STACK_SIZE, pong);
    swapcontext(&scheduler, &fibers[0]);
    leaf();
}

KEEP void generate(char *stack) {
    MAKE(0, stack, yield_twice);
    for (int i = 0; i < 2; i++) {
        swapcontext(&scheduler, &fibers[0]);
        leaf();
    }
}

KEEP void run(int is_static) {
    static char far[2 * STACK_SIZE];
    char near[2 * STACK_SIZE];
    schedule(is_static ? far : near);
    generate(is_static ? far : near);
}

// Runs through the memory that the automatic stacks had.
KEEP void descend(int levels) {
    volatile char room[STACK_SIZE / 2 + 1000];
    room[levels] = 1;
    if (levels) descend(levels - 1); else leaf();
    effects += room[levels];
}

int main(int argc, char **argv) {
    run(strcmp(argv[1], "static") == 0);
    descend(2);
    printf("%d\n", effects);
}
