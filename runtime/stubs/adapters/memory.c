/* The functions that SCOREP_MEMORY_RECORDING records. */

#include "hooks.h"

/* Action, Function and Call in runtime/memory/src/. */
enum action { SIZE, ALIGNED, ARRAY, INTO, COPY, RESIZE, RESIZE_ARRAY, FREE };

struct function {
    struct hook hook;
    const char *name;
    enum action action;
};

struct call {
    struct function *function;
    word arguments[3];
    word result;
    _Bool is_nested, is_recorded;
    word notes[4];
};

_Bool scorep_memory_enter(struct call *call, struct call_site site);
void scorep_memory_leave(struct call *call);

#define NEW(X, NAME, SHOWN)                                                                \
    X(NAME, SIZE, SHOWN "(size_t)")                                                        \
    X(NAME##RKSt9nothrow_t, SIZE, SHOWN "(size_t,nothrow_t)")                              \
    X(NAME##St11align_val_t, SIZE, SHOWN "(size_t,align_val_t)")                           \
    X(NAME##St11align_val_tRKSt9nothrow_t, SIZE, SHOWN "(size_t,align_val_t,nothrow_t)")

#define DELETE(X, NAME, SHOWN)                                                             \
    X(NAME, FREE, SHOWN "(void*)")                                                         \
    X(NAME##m, FREE, SHOWN "(void*,size_t)")                                               \
    X(NAME##RKSt9nothrow_t, FREE, SHOWN "(void*,nothrow_t)")                               \
    X(NAME##St11align_val_t, FREE, SHOWN "(void*,align_val_t)")                            \
    X(NAME##mSt11align_val_t, FREE, SHOWN "(void*,size_t,align_val_t)")                    \
    X(NAME##St11align_val_tRKSt9nothrow_t, FREE, SHOWN "(void*,align_val_t,nothrow_t)")

/* Each takes at most three integers or pointers. */
#define FUNCTIONS(X)                                  \
    X(malloc, SIZE, "malloc")                         \
    X(valloc, SIZE, "valloc")                         \
    X(pvalloc, SIZE, "pvalloc")                       \
    X(calloc, ARRAY, "calloc")                        \
    X(memalign, ALIGNED, "memalign")                  \
    X(aligned_alloc, ALIGNED, "aligned_alloc")        \
    X(posix_memalign, INTO, "posix_memalign")         \
    X(strdup, COPY, "strdup")                         \
    X(strndup, COPY, "strndup")                       \
    X(realloc, RESIZE, "realloc")                     \
    X(reallocarray, RESIZE_ARRAY, "reallocarray")     \
    X(free, FREE, "free")                             \
    X(free_sized, FREE, "free_sized")                 \
    X(free_aligned_sized, FREE, "free_aligned_sized") \
    NEW(X, _Znwm, "operator new")                     \
    NEW(X, _Znam, "operator new[]")                   \
    DELETE(X, _ZdlPv, "operator delete")              \
    DELETE(X, _ZdaPv, "operator delete[]")

/* One allocator may call another. Any other model of storage would call malloc at first use. */
static __thread __attribute__((tls_model("initial-exec"))) _Bool is_in_call;

/* Also runs when `new` throws. */
static void finish(struct call *call)
{
    is_in_call = call->is_nested;
    if (call->is_recorded)
        scorep_memory_leave(call);
}

#define DEFINE(NAME, ACTION, SHOWN)                                                   \
    REAL(NAME)                                                                        \
    static word hook_##NAME(word, word, word);                                        \
    static struct function row_##NAME = {HOOK(NAME), SHOWN, ACTION};                  \
    static word hook_##NAME(word a, word b, word c)                                   \
    {                                                                                 \
        __attribute__((cleanup(finish))) struct call call = {                         \
            .function = &row_##NAME, .arguments = {a, b, c}, .is_nested = is_in_call}; \
        call.is_recorded = scorep_memory_enter(&call, CALL_SITE);                     \
        is_in_call = 1;                                                               \
        return call.result = real_##NAME(a, b, c);                                    \
    }
FUNCTIONS(DEFINE)
EXPORT_HOOKS(FUNCTIONS)
