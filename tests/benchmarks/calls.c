// Prints the nanoseconds that one call of an empty function takes, or, given the argument
// `clock`, that two readings of the time-stamp counter take. With `nested`, every other call
// makes the next. With `wide`, 50 functions each call the same 200.
#include <string.h>

#include "batches.h"

__attribute__((noinline)) void empty(void) { __asm__ volatile(""); }

__attribute__((noinline)) void call_batch(void) {
    for (int i = 0; i < BATCH; i++) empty();
}

__attribute__((noinline)) void outer(void) {
    empty();
    __asm__ volatile("");
}

__attribute__((noinline)) void nested_batch(void) {
    for (int i = 0; i < BATCH; i += 2) outer();
}

#define TEN(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7) DO(n##8) DO(n##9)
#define FIFTY(DO, n) TEN(DO, n##0) TEN(DO, n##1) TEN(DO, n##2) TEN(DO, n##3) TEN(DO, n##4)
// The numbers keep the compiler from merging equal functions.
#define CALLEE(n) __attribute__((noinline)) void callee##n(void) { __asm__ volatile("" : : "i"(n)); }
#define CALL(n) callee##n();
FIFTY(CALLEE, 1) FIFTY(CALLEE, 2) FIFTY(CALLEE, 3) FIFTY(CALLEE, 4)
#define TEN_CALLERS(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7) DO(n##8) DO(n##9)
#define CALLERS(DO) TEN_CALLERS(DO, 1) TEN_CALLERS(DO, 2) TEN_CALLERS(DO, 3) TEN_CALLERS(DO, 4) TEN_CALLERS(DO, 5)
#define CALLER(n)                                                   \
    __attribute__((noinline)) void caller##n(void) {                \
        FIFTY(CALL, 1) FIFTY(CALL, 2) FIFTY(CALL, 3) FIFTY(CALL, 4) \
        __asm__ volatile("" : : "i"(n));                            \
    }
#define CALL_CALLER(n) caller##n();
CALLERS(CALLER)

__attribute__((noinline)) void wide_batch(void) {
    for (int i = 0; i < BATCH; i += 50 * 200) {
        CALLERS(CALL_CALLER)
    }
}

int main(int argc, char **argv) {
    void (*batch)(void) = call_batch;
    if (argc > 1 && !strcmp(argv[1], "nested")) batch = nested_batch;
    if (argc > 1 && !strcmp(argv[1], "wide")) batch = wide_batch;
    if (argc > 1 && !strcmp(argv[1], "clock")) batch = clock_batch;
    print_nanoseconds_each(batch);
}
