// When preloaded, shows the file `clock_sources` as the kernel's list of the clocks that it trusts.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (strstr(path, "/available_clocksource")) path = "clock_sources";
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
