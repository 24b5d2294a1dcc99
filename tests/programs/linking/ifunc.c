// A resolver runs while the loader still relocates, before anything can be recorded.
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     generic_sum visits=1
#include <stdio.h>

static int generic_sum(int a, int b) { return a + b; }
void *choose_sum(void) { return generic_sum; }
int sum(int a, int b) __attribute__((ifunc("choose_sum")));

int main(void) { printf("%d\n", sum(1, 2)); }
