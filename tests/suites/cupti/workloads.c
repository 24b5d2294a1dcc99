/* The workloads of the GPU suite, imitated for the stand-in. Each errs a little if FAULTY is set. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum { MIB = 1 << 20 };
static int faulty;

static void launch(const char *kernel, int times, long duration) {
    for (int i = 0; i < times; i++) gpu_launch(kernel, 7, duration);
}

void wait_for_gpu(void) { gpu_synchronize(); }
void first_caller(void) { launch("tick", 100 - faulty, 1); }
void second_caller(void) { launch("tick", 50 + faulty, 1); }

static void counts(void) {
    first_caller();
    second_caller();
    launch("in_graph", 30, 1);
    launch("from_thread", 50, 1);
    launch("on_each_device", 5, 1);
    wait_for_gpu();
    gpu_reset();
    launch("after_reset", 7, 1);
    puts("devices=1");
}

static void copies(void) {
    for (int i = 0; i < 3; i++) gpu_copy(TO_DEVICE, MIB, 7, 10);
    gpu_copy(ON_DEVICE, MIB / 2 - faulty, 7, 10);
    gpu_fill(MIB, 7);
    for (int i = 0; i < 2; i++) gpu_copy(TO_HOST, MIB / 4, 8, 10);
}

static void overlap(void) {
    long duration = faulty ? 1000 : 2000000;
    gpu_launch("spin", 8, duration);
    if (faulty) wait_for_gpu();
    gpu_launch("spin", 9, duration);
}

static void times(void) {
    launch("spin", 5, 20000);
    printf("seconds=%f\n", faulty ? 0.104 : 0.1);
}

static void order(void) {
    for (int i = 0; i < 200; i++) {
        launch("tick", 1, 10);
        if (faulty && i == 198) wait_for_gpu();
        if (!faulty || i < 199) wait_for_gpu();
    }
}

static void overhead(void) {
    launch("tick", 10, 1);
    printf("launches=10\nmicroseconds=%f\n", faulty ? 5.5 : 4.5);
}

int main(int count, char **arguments) {
    faulty = getenv("FAULTY") != NULL;
#define WORKLOAD(name) if (count == 2 && !strcmp(arguments[1], #name)) name()
    WORKLOAD(counts);
    WORKLOAD(copies);
    WORKLOAD(overlap);
    WORKLOAD(times);
    WORKLOAD(order);
    WORKLOAD(overhead);
    gpu_synchronize();
}
