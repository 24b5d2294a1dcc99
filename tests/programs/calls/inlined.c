// Probes go in after inlining, so inlined code is part of its caller.
//@ levels: O0 O2
//@ tree:
//@   main visits=1
//@     kept visits=2
#include "../keep.h"

KEEP void kept(void) { effects++; }
__attribute__((always_inline)) static inline void inlined(void) { kept(); }

int main(void) {
    inlined();
    inlined();
}
