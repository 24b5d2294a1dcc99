// Also compiled as C++. The tests find lines by their marks.
#include "../programs/./sample.h"

#define KEEP __attribute__((noinline, used))
volatile int counter;
static inline __attribute__((always_inline)) void defined_later(void);

KEEP void starts_inlined(void) { // starts_inlined begins
    from_header(&counter);
    defined_later();
} // starts_inlined ends

KEEP void spread_(void) { // spread_ begins
    counter = 1;
#pragma omp parallel // directive
    {
        from_header(&counter);
    }
    counter = 2;
} // spread_ ends

static inline void defined_later(void) { counter *= 3; }

int main(void) {
    starts_inlined();
    spread_();
}
