// Prints the nanoseconds that one call takes: with `memory` a malloc or free, else a buffered fwrite.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "batches.h"

static FILE *sink;
static volatile size_t size = 8;

__attribute__((noinline)) void memory_batch(void) {
    for (int i = 0; i < BATCH; i += 2) {
        void *volatile block = malloc(size);
        free(block);
    }
}

__attribute__((noinline)) void io_batch(void) {
    for (int i = 0; i < BATCH; i++) fwrite("12345678", 1, size, sink);
}

static void *nothing(void *argument) { return argument; }

int main(int argc, char **argv) {
    // The C library spares its locks until there is a second thread, and a measurement has one.
    pthread_t thread;
    pthread_create(&thread, NULL, nothing, NULL);
    pthread_join(thread, NULL);

    void (*batch)(void) = argc > 1 && !strcmp(argv[1], "memory") ? memory_batch : io_batch;
    sink = fopen("/dev/null", "w");
    print_nanoseconds_each(batch);
}
