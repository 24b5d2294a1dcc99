#include "../../keep.h"

KEEP static int first_step(void) { return effects++; } // <- first_step

int run(void) { return first_step() + 1; }
