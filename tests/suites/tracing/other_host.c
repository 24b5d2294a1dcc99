// When preloaded, shows the runtime another host, whose clock is an hour ahead and gains 10%.
// MPI still sees the real ones.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static int is_runtime(void *caller) {
    Dl_info object;
    return dladdr(caller, &object) && strstr(object.dli_fname, "libscorep_measurement");
}

int gethostname(char *name, size_t length) {
    struct utsname system;
    uname(&system);
    strncpy(name, is_runtime(__builtin_return_address(0)) ? "far-away" : system.nodename, length);
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    int status = syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_MONOTONIC && is_runtime(__builtin_return_address(0))) {
        long long true_time = time->tv_sec * 1000000000LL + time->tv_nsec;
        long long skewed = true_time + true_time / 10 + 3600 * 1000000000LL;
        *time = (struct timespec){skewed / 1000000000, skewed % 1000000000};
    }
    return status;
}
