// Prints what a serial program could notice of a measurement. With an argument, it then exits with
// that status, or waits for a signal if that is 0.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

int MPI_Initialized(int *) __attribute__((weak));
void GOMP_barrier(void) __attribute__((weak));

int main(int count, char **arguments) {
    char name[16];
    printf("errno %d\n", errno);
    prctl(PR_GET_NAME, name);
    printf("%s as %s\n", name, arguments[0]);
    printf("weak %d %d\n", !!MPI_Initialized, !!GOMP_barrier);
    printf("found %d %d\n", !!dlsym(dlopen(NULL, RTLD_LAZY), "MPI_Init"), !!dlsym(RTLD_DEFAULT, "GOMP_parallel"));
    printf("user's library %d\n", !!dlsym(RTLD_DEFAULT, "answer"));
    for (int i = 1; i < count; i++) printf("[%s]\n", arguments[i]);
    fflush(stdout);
    if (count > 1 && !atoi(arguments[1])) sleep(90);
    return count > 1 ? atoi(arguments[1]) : 0;
}
