// Other calling conventions keep registers that the usual one gives up.
//@ levels: O0 O2
//@ total: windows visits=3000
//@ total: keeps_all visits=3000
#include "parts/exercise.h"

KEEP __attribute__((ms_abi)) double windows(long a, double b, long c, double d) {
    return a + 2 * b + 3 * c + 4 * d;
}

KEEP __attribute__((no_caller_saved_registers, target("general-regs-only"))) void keeps_all(void) {
    effects = 0;
}

void exercise(void) {
    REPEAT(i) EXPECT(windows(i, i + 1, i + 2, i + 3) == 10 * i + 20);
    REPEAT(i) {
        register long r10 __asm__("r10") = i, r11 __asm__("r11") = -i;
        __asm__ volatile("call keeps_all" : "+r"(r10), "+r"(r11) : : "memory", "cc");
        EXPECT(r10 == i && r11 == -i);
    }
}
