// One scene for each kind of frame that the walk must get through.
#include <alloca.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <unistd.h>

#include "burn.h"

static volatile int size = 100;

namespace app {
static inline __attribute__((always_inline)) void innermost() { BURN(40) }
static inline __attribute__((always_inline)) void inlined() { innermost(); }
KEEP void leaf() { BURN(40) }
}

extern "C" {
KEEP void host() { app::inlined(); size = size; }

KEEP void realigned() {
    alignas(256) volatile char fixed[256];
    volatile char *varying = static_cast<char *>(alloca(size));
    fixed[0] = varying[0] = 1;
    app::leaf();
    size = size + fixed[0] - varying[0];
}

KEEP int compare(const void *, const void *) { BURN(40) return 0; }
KEEP void sorts() { int pair[2] = {}; qsort(pair, 2, sizeof(int), compare); }

KEEP void handler(int) { BURN(40) }
KEEP void raises() {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    sigaction(SIGALRM, &action, nullptr);
    raise(SIGALRM);
}

KEEP void recurses(int depth) { depth ? recurses(depth - 1) : app::leaf(); size = size; }
KEEP void sleeps() { BURN(10) usleep(300000); size = size; }

KEEP void in_thread() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    app::leaf();
}
}

int main() {
    host();
    realigned();
    sorts();
    raises();
    recurses(12);
    sleeps();
    std::thread(in_thread).join();
    puts("42");
}
