// Does next to nothing, so that a run is all start-up and writing the results.
#include <stdio.h>

__attribute__((noinline)) void greet(void) { puts("hello"); }

int main(void) { greet(); }
