// The first argument names a scene.
#include <pthread.h>
#include <scorep/SCOREP_User.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BEGIN(name) SCOREP_USER_REGION_BY_NAME_BEGIN(name, SCOREP_USER_REGION_TYPE_COMMON)
#define END(name) SCOREP_USER_REGION_BY_NAME_END(name)

static void visit(const char *name, long times) {
    while (times--) {
        BEGIN(name) END(name)
    }
}

// Discards so many visits, and with them the end of one region and the start of another.
static void rewinds(long visits, int dies) {
    SCOREP_USER_REWIND_DEFINE(outer)
    SCOREP_USER_REWIND_DEFINE(inner)
    SCOREP_USER_REWIND_POINT(outer, "outer")
    BEGIN("kept")
    SCOREP_USER_REWIND_POINT(inner, "inner")
    END("kept")
    visit("discarded", visits);
    if (dies) abort();
    BEGIN("begun")
    SCOREP_USER_REWIND_CHECK(inner, 1)
    END("begun")
    SCOREP_USER_REWIND_CHECK(outer, 0)
}

static void steps(void) {
    for (int i = 0; i < 10; i++) {
        BEGIN("time step")
        SCOREP_USER_PARAMETER_INT64("i", i)
        visit("inside", 1);
        END("time step")
        visit("between", 1);
    }
}

// Calls as the language bindings make them: fresh handles, deep nesting, one parameter handle.
static void binding(int depth) {
    static SCOREP_User_ParameterHandle shared = SCOREP_USER_INVALID_PARAMETER;
    SCOREP_User_RegionHandle handle = SCOREP_USER_INVALID_REGION;
    SCOREP_User_RegionInit(&handle, NULL, NULL, "m:f", SCOREP_USER_REGION_TYPE_FUNCTION, "m.py", 3);
    SCOREP_User_RegionSetGroup(handle, "m");
    SCOREP_User_RegionEnter(handle);
    if (depth < 2) SCOREP_User_ParameterInt64(&shared, depth ? "b" : "a", depth);
    if (depth < 2999) binding(depth + 1);
    SCOREP_User_RegionEnd(handle);
}

static void endless_values(void) {
    for (int i = 0; i < 10005; i++) {
        BEGIN("valued")
        SCOREP_USER_PARAMETER_INT64("i", i)
        END("valued")
    }
}

static void *busy(void *unused) {
    for (int i = 0; i < 300; i++) {
        BEGIN("outer")
        SCOREP_USER_PARAMETER_INT64("half", i % 2)
        visit("inner", 10);
        usleep(50);
        END("outer")
    }
    return unused;
}

// Threads start, work and end while recording is switched.
static void switches(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, busy, NULL);
    for (int i = 0; i < 100; i++) {
        SCOREP_RECORDING_OFF()
        if (i == 0) pthread_create(&threads[1], NULL, busy, NULL);
        usleep(50);
        SCOREP_RECORDING_ON()
        usleep(50);
    }
    SCOREP_RECORDING_OFF()
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
}

static void readings(void) {
    SCOREP_USER_METRIC_LOCAL(items)
    SCOREP_USER_METRIC_INIT(items, "items", "", SCOREP_USER_METRIC_TYPE_DOUBLE, 0)
    BEGIN("counting")
    for (int i = 0; i < 20000; i++) SCOREP_USER_METRIC_DOUBLE(items, 0.5)
    END("counting")
}

// No header declares these.
const char *SCOREP_GetExperimentDirName(void);
void SCOREP_FinalizeMeasurement(void);
void SCOREP_RegisterExitHandler(void);

static void look_for_results(void) {
    char profile[5000];
    snprintf(profile, sizeof profile, "%s/profile.cubex", SCOREP_GetExperimentDirName());
    printf("%s %d\n", SCOREP_GetExperimentDirName(), !access(profile, R_OK));
    visit("after", 1);
}

static void ends_early(void) {
    BEGIN("open")
    look_for_results();
    SCOREP_FinalizeMeasurement();
    look_for_results();
    SCOREP_FinalizeMeasurement();
    END("open")
}

// Exit handlers run in reverse order, so the results are there before the first one looks.
static void ends_before_a_handler(void) {
    atexit(look_for_results);
    SCOREP_RegisterExitHandler();
    visit("before", 1);
}

int main(int argc, char **argv) {
    int dies = !strcmp(argv[argc - 1], "dies");
    if (!strcmp(argv[1], "rewinds")) rewinds(atol(argv[2]), dies);
    if (!strcmp(argv[1], "steps")) steps();
    if (!strcmp(argv[1], "switches")) switches();
    if (!strcmp(argv[1], "binding")) binding(0);
    if (!strcmp(argv[1], "endless-values")) endless_values();
    if (!strcmp(argv[1], "readings")) readings();
    if (!strcmp(argv[1], "ends-early")) ends_early();
    if (!strcmp(argv[1], "ends-before-a-handler")) ends_before_a_handler();
    if (dies) abort();
}
