/* The names by which the OpenMP adapter is found. Only OpenMP programs link this library. A name
   that is not here goes straight to the runtime. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

typedef uintptr_t word;

/* EntryPoint and Call in runtime/openmp/src/entry.rs. */
struct entry_point {
    const char *name;
    const char *version;
    void *(*find_next)(const char *name, const char *version);
    void *real;
    _Bool reports_itself;
};

struct call {
    struct entry_point *entry;
    void *return_address;
    word arguments[11];
};

void scorep_openmp_resolve(struct entry_point *entry);
void *scorep_ompt_start_tool(void);

/* RTLD_NEXT counts from the caller's library, so the call must stay in this one. */
static void *find_next(const char *name, const char *version)
{
    void *volatile next = version ? dlvsym(RTLD_NEXT, name, version) : dlsym(RTLD_NEXT, name);
    return next;
}

/* Six arguments come in registers, so a function with fewer may take six. Those on the stack must
   be counted exactly, since a callee may write to them. */
#define LIST_6(T) T a, T b, T c, T d, T e, T f
#define LIST_7(T) LIST_6(T), T g
#define LIST_8(T) LIST_7(T), T h
#define LIST_9(T) LIST_8(T), T i
#define LIST_10(T) LIST_9(T), T j
#define LIST_11(T) LIST_10(T), T k

/* What OMPT reports goes on by a tail call, so that libomp sees the program's return address. */
#define INTERCEPT(FUNCTION, NAME, VERSION, COUNT, HANDLER)                                      \
    word HANDLER(const struct call *call);                                                      \
    word FUNCTION(LIST_##COUNT(word))                                                           \
    {                                                                                           \
        static struct entry_point entry = {NAME, VERSION, find_next, 0, 0};                     \
        if (!__atomic_load_n(&entry.real, __ATOMIC_ACQUIRE)) scorep_openmp_resolve(&entry);     \
        if (entry.reports_itself)                                                               \
            return ((word(*)(LIST_##COUNT(word)))entry.real)(LIST_##COUNT());                   \
        return HANDLER(&(struct call){&entry, __builtin_return_address(0), {LIST_##COUNT()}});  \
    }

#define GOMP(NAME, COUNT, HANDLER)                                                              \
    INTERCEPT(GOMP_##NAME, "GOMP_" #NAME, 0, COUNT, scorep_gomp_##HANDLER)

GOMP(parallel, 6, parallel)
GOMP(parallel_reductions, 6, parallel_reductions)
GOMP(parallel_sections, 6, parallel_sections)
GOMP(parallel_loop_static, 8, parallel_loop)
GOMP(parallel_loop_dynamic, 8, parallel_loop)
GOMP(parallel_loop_guided, 8, parallel_loop)
GOMP(parallel_loop_nonmonotonic_dynamic, 8, parallel_loop)
GOMP(parallel_loop_nonmonotonic_guided, 8, parallel_loop)
GOMP(parallel_loop_runtime, 7, parallel_loop)
GOMP(parallel_loop_nonmonotonic_runtime, 7, parallel_loop)
GOMP(parallel_loop_maybe_nonmonotonic_runtime, 7, parallel_loop)
GOMP(teams_reg, 6, teams)

#define LOOP(KIND, COUNT, ULL_COUNT)                                                            \
    GOMP(loop_##KIND, COUNT, loop_start)                                                        \
    GOMP(loop_ull_##KIND, ULL_COUNT, loop_start)

LOOP(start, 9, 10)
LOOP(ordered_start, 9, 10)
LOOP(doacross_start, 8, 8)
LOOP(static_start, 6, 7)
LOOP(dynamic_start, 6, 7)
LOOP(guided_start, 6, 7)
LOOP(nonmonotonic_dynamic_start, 6, 7)
LOOP(nonmonotonic_guided_start, 6, 7)
LOOP(ordered_static_start, 6, 7)
LOOP(ordered_dynamic_start, 6, 7)
LOOP(ordered_guided_start, 6, 7)
LOOP(runtime_start, 6, 6)
LOOP(nonmonotonic_runtime_start, 6, 6)
LOOP(maybe_nonmonotonic_runtime_start, 6, 6)
LOOP(ordered_runtime_start, 6, 6)
LOOP(doacross_static_start, 6, 6)
LOOP(doacross_dynamic_start, 6, 6)
LOOP(doacross_guided_start, 6, 6)
LOOP(doacross_runtime_start, 6, 6)

GOMP(sections_start, 6, sections_start)
GOMP(sections2_start, 6, sections_start)
GOMP(single_start, 6, single_start)
GOMP(single_copy_start, 6, single_copy_start)
GOMP(single_copy_end, 6, single_copy_end)
GOMP(loop_end_nowait, 6, worksharing_end)
GOMP(sections_end_nowait, 6, worksharing_end)

GOMP(barrier, 6, barrier)
GOMP(barrier_cancel, 6, barrier)
GOMP(loop_end, 6, implicit_barrier)
GOMP(loop_end_cancel, 6, implicit_barrier)
GOMP(sections_end, 6, implicit_barrier)
GOMP(sections_end_cancel, 6, implicit_barrier)

GOMP(critical_start, 6, critical_start)
GOMP(critical_end, 6, critical_end)
GOMP(critical_name_start, 6, critical_name_start)
GOMP(critical_name_end, 6, critical_name_end)
GOMP(ordered_start, 6, ordered_start)
GOMP(atomic_start, 6, atomic_start)
GOMP(ordered_end, 6, exclusion_end)
GOMP(atomic_end, 6, exclusion_end)

GOMP(task, 10, task)
GOMP(taskloop, 11, taskloop)
GOMP(taskloop_ull, 11, taskloop)
GOMP(taskwait, 6, taskwait)
GOMP(taskwait_depend, 6, taskwait_depend)
GOMP(taskgroup_end, 6, taskgroup_end)

/* libgomp has two versions of each lock routine, whose locks differ, and `dlsym` may find the old
   one. So we define exactly GCC's current version and libomp's, and call the same. */
#define VERSIONED(NAME, VERSION, TAG, HANDLER)                                                  \
    INTERCEPT(versioned_##NAME##TAG, #NAME, VERSION, 6, HANDLER)                                \
    __asm__(".symver versioned_" #NAME #TAG ", " #NAME "@" VERSION);

#define LOCK(NAME)                                                                              \
    VERSIONED(NAME, "OMP_3.0", gnu, scorep_##NAME)                                              \
    VERSIONED(NAME##_, "OMP_3.0", gnu, scorep_##NAME)                                           \
    VERSIONED(NAME, "VERSION", llvm, scorep_##NAME)                                             \
    VERSIONED(NAME##_, "VERSION", llvm, scorep_##NAME)

LOCK(omp_init_lock)
LOCK(omp_destroy_lock)
LOCK(omp_set_lock)
LOCK(omp_test_lock)
LOCK(omp_unset_lock)
LOCK(omp_init_nest_lock)
LOCK(omp_destroy_nest_lock)
LOCK(omp_set_nest_lock)
LOCK(omp_test_nest_lock)
LOCK(omp_unset_nest_lock)

void *ompt_start_tool(unsigned int openmp_version, const char *runtime_version)
{
    (void)openmp_version;
    (void)runtime_version;
    return scorep_ompt_start_tool();
}
