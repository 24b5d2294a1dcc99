/* The names by which the OpenMP adapter is found. Only OpenMP programs link this library. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

/* EntryPoint in runtime/openmp/src/gomp.rs. */
struct entry_point {
    const char *name;
    void *(*find_next)(const char *name);
    void *real;
    _Bool reports_itself;
};

uintptr_t scorep_gomp_fork(struct entry_point *entry, void (*body)(void *), void *data,
                           const uintptr_t rest[6]);
void *scorep_ompt_start_tool(void);

/* RTLD_NEXT counts from the caller's library, so the call must stay in this one. */
static void *find_next(const char *name)
{
    void *volatile next = dlsym(RTLD_NEXT, name);
    return next;
}

/* All of these take the outlined body, its data, and at most six more integers. */
#define FORKS(NAME)                                                                             \
    uintptr_t NAME(void (*body)(void *), void *data, uintptr_t a, uintptr_t b, uintptr_t c,     \
                   uintptr_t d, uintptr_t e, uintptr_t f)                                       \
    {                                                                                           \
        static struct entry_point entry = {#NAME, find_next, 0, 0};                             \
        return scorep_gomp_fork(&entry, body, data, (const uintptr_t[]){a, b, c, d, e, f});     \
    }

FORKS(GOMP_parallel)
FORKS(GOMP_parallel_reductions)
FORKS(GOMP_parallel_sections)
FORKS(GOMP_parallel_loop_static)
FORKS(GOMP_parallel_loop_dynamic)
FORKS(GOMP_parallel_loop_guided)
FORKS(GOMP_parallel_loop_runtime)
FORKS(GOMP_parallel_loop_nonmonotonic_dynamic)
FORKS(GOMP_parallel_loop_nonmonotonic_guided)
FORKS(GOMP_parallel_loop_nonmonotonic_runtime)
FORKS(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

void *ompt_start_tool(unsigned int openmp_version, const char *runtime_version)
{
    (void)openmp_version;
    (void)runtime_version;
    return scorep_ompt_start_tool();
}
