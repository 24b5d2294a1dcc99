// Prints how many kB the last 90,000 of 100,000 threads add to the peak memory.
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

void *worker(void *unused) { return unused; }

static long peak_after(int count) {
    pthread_t threads[20];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    for (; count > 0; count -= 20) {
        for (int i = 0; i < 20; i++) pthread_create(&threads[i], &small, worker, NULL);
        for (int i = 0; i < 20; i++) pthread_join(threads[i], NULL);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(void) {
    long before = peak_after(10000);
    printf("%ld\n", peak_after(90000) - before);
}
