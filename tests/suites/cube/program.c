// The master works alone for a while, so its worker is idle.
#include <signal.h>
#include <unistd.h>

__attribute__((noipa)) void alone(void) { usleep(20000); }

int main(int argc, char **argv) {
    (void)argv;
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
    }
    alone();
    if (argc > 1) raise(SIGTERM);
}
