// The sites' patterns look for this file's name, which OpenMP regions carry.
#include <ctime>
#include <unistd.h>

inline double cpu_seconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

// Samples follow CPU time, so a loaded machine takes no fewer.
__attribute__((noinline)) void burn(double seconds) {
    volatile double sum = 0;
    for (double end = cpu_seconds() + seconds; cpu_seconds() < end;)
        for (int i = 0; i < 100000; i++) sum = sum + i;
}

__attribute__((noinline)) void momentumAndEnergyIAD() {
#pragma omp parallel
    {
        burn(0.02);
#pragma omp barrier
#pragma omp critical
        usleep(20000);
    }
}
