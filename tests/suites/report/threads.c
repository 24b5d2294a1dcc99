// Four threads with the one fault that the argument names. Work is sleep, so that load changes little.
#include <omp.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))

KEEP void relax(int ms) { usleep(1000 * ms); }
KEEP void read_mesh(int ms) { usleep(1000 * ms); }
KEEP void insert(int ms) { usleep(1000 * ms); }

int main(int argc, char **argv) {
    const char *fault = argv[argc - 1];
    if (!strcmp(fault, "serial-phase")) read_mesh(600);
#pragma omp parallel num_threads(4)
    {
        int is_slow = !strcmp(fault, "imbalance") && omp_get_thread_num() == 1;
        relax(!strcmp(fault, "balanced") ? 1500 : is_slow ? 800 : 200);
        if (!strcmp(fault, "lock")) {
#pragma omp critical
            insert(200);
        }
    }
}
