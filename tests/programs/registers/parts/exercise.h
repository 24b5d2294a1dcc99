// The `main` of the register tests. A probe takes its slow path when the event log fills up,
// so each function is called often enough for that. It is called at two depths, so that the log
// fills both on an entry and on a return.
#include <stdio.h>

#include "../../keep.h"

#ifndef CALLS
#define CALLS 1500
#endif

static int failures;

#define REPEAT(i) for (int i = effects; i < CALLS; i++)
#define EXPECT(condition) \
    if (!(condition) && failures++ < 10) printf("line %d: %s\n", __LINE__, #condition)

KEEP void exercise(void);
KEEP void one_level_down(void) { exercise(); }

int main(void) {
    exercise();
    one_level_down();
    return failures != 0;
}
