// Gets into the trouble that its argument names, works, and ends with status 7. With MPI, only
// the rank that the second argument names does.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#define HIDDEN __attribute__((no_instrument_function))
#define IS(name) (strcmp(trouble, name) == 0)

static const char *trouble = "";

// These two take the place of libc's for the runtime, but not for stdio. A count above `size`
// makes Rust's standard library panic.
HIDDEN static ssize_t write_badly(int call, int file, const void *bytes, size_t size, off_t at) {
    struct stat status;
    if (file > 2 && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        if (IS("full") || IS("quota")) return errno = IS("full") ? ENOSPC : EDQUOT, -1;
        if (IS(call == SYS_write ? "panic-in-merge" : "panic-in-trace"))
            return trouble = "", size + 1;
    }
    return syscall(call, file, bytes, size, at);
}

HIDDEN ssize_t write(int file, const void *bytes, size_t size) {
    return write_badly(SYS_write, file, bytes, size, 0);
}

HIDDEN ssize_t pwrite64(int file, const void *bytes, size_t size, off_t at) {
    return write_badly(SYS_pwrite64, file, bytes, size, at);
}

HIDDEN static void limit(int resource, rlim_t soft, int is_hard) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    if (setrlimit(resource, &(struct rlimit){soft, is_hard ? soft : limit.rlim_max})) exit(1);
}

HIDDEN static void use_all_memory(void) {
    limit(RLIMIT_AS, 1 << 30, 1);
    for (size_t size = 1 << 30; size >= 4096; size /= 2)
        while (mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {}
}

HIDDEN static void get_into_trouble(void) {
    if (IS("size") || IS("size-blocked")) limit(RLIMIT_FSIZE, 500000, 1);
    if (IS("removed") && system("rm -r results")) exit(1);
    if (IS("unwritable")) {
        // Root may write anywhere until it gives that right up.
        struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
        struct __user_cap_data_struct none[2] = {0};
        if (chmod("results", 0555) || syscall(SYS_capset, &header, none)) exit(1);
    }
    if (IS("descriptors") || IS("descriptors-hard")) {
        limit(RLIMIT_NOFILE, 64, IS("descriptors-hard"));
        while (open("/dev/null", O_RDONLY) >= 0) {}
    }
    if (IS("closing"))
        for (int file = 3; file < 1024; file++) close(file);
    if (IS("memory") || IS("memory-and-paths")) use_all_memory();
    if (IS("child") && system("./program none >/dev/null") != 7 << 8) exit(1);
}

void step(void) {}

// Makes 2^(levels + 1) - 1 call paths.
void right(int levels);
void left(int levels) { if (levels) left(levels - 1), right(levels - 1); }
void right(int levels) { if (levels) left(levels - 1), right(levels - 1); }

// Fills a chunk of the trace.
void work(void) { for (int i = 0; i < 60000; i++) step(); }

int main(int argc, char **argv) {
    int rank = 0;
    sigset_t too_large;
    sigemptyset(&too_large);
    sigaddset(&too_large, SIGXFSZ);
#ifdef WITH_MPI
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
    if (argc < 3 || rank == atoi(argv[2])) trouble = argv[1];
    if (rank == 0) puts("begun");
    if (IS("closing") || IS("removed")) work();
    if (IS("paths-then-memory")) left(16), use_all_memory();
    if (IS("size-blocked")) sigprocmask(SIG_BLOCK, &too_large, NULL);
    get_into_trouble();
    if (IS("paths") || IS("memory-and-paths")) left(19);
    work();
    sigprocmask(SIG_UNBLOCK, &too_large, NULL);
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    if (rank == 0) puts("ended");
    fflush(stdout);
#ifdef WITH_MPI
    return 0;
#endif
    return 7;
}
