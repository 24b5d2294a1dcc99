// The loader and the unwinder have locks of their own, which ours must not cross.
//@ plugin: parts/first_plugin.c
//@ env: SCOREP_THROTTLE=off
//@ total: load() visits=200
//@ total: fail() visits=${throws}
//@ total: attempt() visits=${throws}
#include <dlfcn.h>
#include <pthread.h>

#include <atomic>
#include <cstdio>

#include "../keep.h"

static std::atomic<bool> is_over;

KEEP void fail() { throw 1; }

KEEP void attempt() {
    try {
        fail();
    } catch (int) {
        effects++;
    }
}

void *keep_throwing(void *) {
    do attempt();
    while (!is_over);
    return nullptr;
}

KEEP bool load() {
    void *plugin = dlopen("./libfirst_plugin.so", RTLD_NOW);
    return plugin && dlclose(plugin) == 0;
}

int main() {
    pthread_t thread;
    int loaded = 0;
    pthread_create(&thread, nullptr, keep_throwing, nullptr);
    while (effects == 0) {}
    for (int i = 0; i < 200; i++) loaded += load();
    is_over = true;
    pthread_join(thread, nullptr);
    std::fprintf(stderr, "throws=%d\n", effects);
    return loaded != 200;
}
