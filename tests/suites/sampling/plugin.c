#include "burn.h"

KEEP void NAME(void) { BURN(1) }

void run(void) {
    NAME();
    __asm__ volatile("");
}
