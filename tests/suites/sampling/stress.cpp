// Every thread loads libraries, throws, allocates and breaks its stack, for so many seconds.
#include <chrono>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <ucontext.h>
#include <vector>

#include "burn.h"

static volatile int effects;

static void call_plugin(const char *path) __attribute__((always_inline));
static inline void call_plugin(const char *path) {
    void *plugin = dlopen(path, RTLD_LAZY);
    if (!plugin) abort();
    reinterpret_cast<void (*)()>(dlsym(plugin, "run"))();
    if (dlclose(plugin)) abort();
}

extern "C" {
// The two libraries take turns at the same addresses.
KEEP void loads_red() { call_plugin("./libred.so"); }
KEEP void loads_blue() { call_plugin("./libblue.so"); }

KEEP void thrower(int depth) {
    std::string cleaned_up(100, 'x');
    if (depth == 0) throw std::runtime_error(cleaned_up);
    thrower(depth - 1);
}

KEEP void throws() {
    for (int round = 0; round < 30; round++) try { thrower(round % 8); } catch (const std::exception &) { effects = 1; }
}

KEEP void allocates() {
    void *volatile blocks[500];
    for (int index = 0; index < 500; index++) blocks[index] = malloc(16 << index % 15);
    for (void *block : blocks) free(block);
}

KEEP void jumps() {
    jmp_buf target;
    for (volatile int round = 0; round < 5000; round++)
        if (!setjmp(target)) longjmp(target, 1);
}

// Its return address and its frame pointer are `garbage` for a while.
KEEP void smashes(size_t garbage) {
    auto frame = static_cast<volatile size_t *>(__builtin_frame_address(0));
    size_t saved[2] = {frame[0], frame[1]};
    frame[0] = frame[1] = garbage;
    for (volatile int turn = 0; turn < 100000; turn++) {}
    frame[0] = saved[0], frame[1] = saved[1];
}

// The same for its stack pointer.
KEEP void loses_stack(size_t garbage) {
    __asm__ volatile("xchg %0, %%rsp; mov $200000, %%ecx; 1: dec %%ecx; jnz 1b; xchg %0, %%rsp" : "+r"(garbage) : : "ecx", "cc");
}

KEEP void on_fiber() { for (volatile int turn = 0; turn < 100000; turn++) {} }
KEEP void switches() {
    std::vector<char> stack(16384);
    ucontext_t home, fiber;
    getcontext(&fiber);
    fiber.uc_stack = {stack.data(), 0, stack.size()};
    fiber.uc_link = &home;
    makecontext(&fiber, on_fiber, 0);
    swapcontext(&home, &fiber);
}

KEEP void rounds(unsigned seed) {
    for (int round = 0; round < 20; round++) {
        size_t places[] = {0, ~size_t{0} << 12, size_t(&smashes), size_t(&malloc), size_t(&seed) - (1 << 20), size_t(rand_r(&seed)) << 16};
        size_t garbage = places[rand_r(&seed) % 6] + rand_r(&seed) % 64 * 4;
        loads_red();
        throws();
        allocates();
        loads_blue();
        jumps();
        smashes(garbage);
        loses_stack(garbage);
        switches();
    }
}
}

int main(int, char **argv) {
    auto end = std::chrono::steady_clock::now() + std::chrono::seconds(atoi(argv[1]));
    unsigned seed = 0;
    do {
        std::thread one(rounds, ++seed), two(rounds, ++seed);
        rounds(++seed);
        one.join();
        two.join();
    } while (std::chrono::steady_clock::now() < end);
    puts("42");
}
