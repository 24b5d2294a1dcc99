#include "../../keep.h"

KEEP static int other_step(void) { return effects++; } // <- other_step

int run(void) { return other_step() + 2; }
