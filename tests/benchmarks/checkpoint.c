// Visits 8,191 call paths, sleeps through some checkpoints, and prints the CPU time in milliseconds
// that all its threads took meanwhile.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

volatile int effects;

void right(int depth);
__attribute__((noinline)) void left(int depth) { if (depth) left(depth - 1), right(depth - 1); effects++; }
__attribute__((noinline)) void right(int depth) { if (depth) left(depth - 1), right(depth - 1); effects--; }

int main(void) {
    left(12);
    usleep(200000);
    clock_t start = clock();
    usleep(1000000);
    printf("%f\n", (clock() - start) * 1e3 / CLOCKS_PER_SEC);
}
