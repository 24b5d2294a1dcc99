/* The POSIX thread functions that are recorded. Only threaded programs link this library.
 *
 * The real function is called from here and not from Rust, since cancellation and pthread_exit
 * unwind through the caller. These frames have nothing to clean up. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "machine.h"

/* Action, Function, Call and Start in runtime/pthread/src/. */
enum action { CREATE, JOIN, DETACH, EXIT, CANCEL, RESET, LOCK, UNLOCK, WAIT, CONDITION };

typedef int real_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

struct function {
    const char *name;
    enum action action;
    uint32_t region;
    real_function *real;
};

struct call {
    struct function *function;
    uintptr_t arguments[4];
    void *(*start_thread)(void *);
    uintptr_t notes[4];
};

struct start {
    void *(*routine)(void *);
    void *argument;
};

void scorep_pthread_start(void);
_Bool scorep_pthread_enter(struct call *call, struct call_site site);
void scorep_pthread_leave(struct call *call, int result);
struct start scorep_pthread_begin(void *birth);

/* Each takes at most four integers or pointers. */
#define FUNCTIONS(X)                     \
    X(pthread_mutex_init, RESET)         \
    X(pthread_mutex_destroy, RESET)      \
    X(pthread_mutex_lock, LOCK)          \
    X(pthread_mutex_trylock, LOCK)       \
    X(pthread_mutex_timedlock, LOCK)     \
    X(pthread_mutex_clocklock, LOCK)     \
    X(pthread_mutex_unlock, UNLOCK)      \
    X(pthread_cond_init, CONDITION)      \
    X(pthread_cond_destroy, CONDITION)   \
    X(pthread_cond_signal, CONDITION)    \
    X(pthread_cond_broadcast, CONDITION) \
    X(pthread_cond_wait, WAIT)           \
    X(pthread_cond_timedwait, WAIT)      \
    X(pthread_cond_clockwait, WAIT)      \
    X(pthread_create, CREATE)            \
    X(pthread_join, JOIN)                \
    X(pthread_tryjoin_np, JOIN)          \
    X(pthread_timedjoin_np, JOIN)        \
    X(pthread_clockjoin_np, JOIN)        \
    X(pthread_detach, DETACH)            \
    X(pthread_cancel, CANCEL)            \
    X(pthread_exit, EXIT)

static int missing(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
    (void)a, (void)b, (void)c, (void)d;
    return ENOSYS;
}

static void *find_in(void *scope, const char *name)
{
    void *found = dlsym(scope, name);
    /* Before glibc 2.36, RTLD_NEXT gives the oldest version. The others' versions are aliases. */
    void *current = strncmp(name, "pthread_cond_", 13) ? NULL : dlvsym(scope, name, "GLIBC_2.3.2");
    return current && found == dlvsym(scope, name, "GLIBC_2.2.5") ? current : found;
}

/* Threads that race here store the same address. */
static real_function *resolve(struct function *function)
{
    int saved_errno = errno;
    void *found = find_in(RTLD_NEXT, function->name);
    /* libc comes before us if only a library links us. */
    void *libc = found ? NULL : dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (libc)
        found = find_in(libc, function->name);
    real_function *real = found ? (real_function *)found : missing;
    __atomic_store_n(&function->real, real, __ATOMIC_RELAXED);
    dlerror();
    errno = saved_errno;
    return real;
}

static void *start_thread(void *birth)
{
    struct start start = scorep_pthread_begin(birth);
    return start.routine(start.argument);
}

static inline __attribute__((always_inline)) int
intercept(struct function *function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
    real_function *real = __atomic_load_n(&function->real, __ATOMIC_RELAXED);
    if (!real)
        real = resolve(function);
    struct call call = {function, {a, b, c, d}, start_thread, {0}};
    if (!scorep_pthread_enter(&call, CALL_SITE))
        return real(a, b, c, d);
    int result = real(call.arguments[0], call.arguments[1], call.arguments[2], call.arguments[3]);
    scorep_pthread_leave(&call, result);
    return result;
}

/* The label keeps the compiler from holding this against the prototypes that it knows. */
#define DEFINE(NAME, ACTION)                                                     \
    static struct function row_##NAME = {#NAME, ACTION, 0, NULL};                \
    real_function wrap_##NAME __asm__(#NAME);                                    \
    int wrap_##NAME(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)          \
    {                                                                            \
        return intercept(&row_##NAME, a, b, c, d);                               \
    }
FUNCTIONS(DEFINE)

/* A later look-up would wait for the loader's lock, whose holder may be waiting for the caller. */
__attribute__((constructor)) static void start(void)
{
#define RESOLVE(NAME, ACTION) resolve(&row_##NAME);
    FUNCTIONS(RESOLVE)
    scorep_pthread_start();
}
