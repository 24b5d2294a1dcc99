/* The user API's names, for C and for Fortran. They convert arguments for runtime/user. */

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "../../include/scorep/SCOREP_User_Functions.h"
#include "machine.h"

typedef SCOREP_User_RegionHandle Region;
typedef SCOREP_User_CartesianTopologyHandle Topology;

/* Text in runtime/user/src/text.rs. */
typedef struct {
    const char *start;
    size_t length;
} Text;

Region scorep_user_region_at(Text name, uint32_t type, Text file, uint32_t line);
Region scorep_user_region_named(Text name, uint32_t type, Text file, uint32_t line);
void scorep_user_set_group(Region region, Text group);
void scorep_user_enter(Region region, void *caller_stack);
void scorep_user_end(Region region, void *caller_stack);
void scorep_user_end_named(Text name, void *caller_stack);
void scorep_user_mark_rewind(Region region, void *caller_stack);
void scorep_user_check_rewind(Region region, bool discard, void *caller_stack);
void scorep_user_signed_parameter(Text name, int64_t value, void *caller_stack);
void scorep_user_unsigned_parameter(Text name, uint64_t value, void *caller_stack);
void scorep_user_text_parameter(Text name, Text value, void *caller_stack);
uint32_t scorep_user_define_metric(Text name, Text unit, uint32_t type);
void scorep_user_signed_metric(uint32_t metric, int64_t value, void *caller_stack);
void scorep_user_unsigned_metric(uint32_t metric, uint64_t value, void *caller_stack);
void scorep_user_real_metric(uint32_t metric, double value, void *caller_stack);
Topology scorep_user_create_topology(Text name, uint32_t dimensions);
void scorep_user_add_dimension(Topology topology, uint32_t size, bool periodic, Text name);
void scorep_user_complete_topology(Topology topology);
void scorep_user_set_coordinates(Topology topology, uint32_t count, const int32_t *coordinates);
void scorep_user_switch_recording(bool on, void *caller_stack);
bool scorep_user_is_recording(void);
const char *scorep_user_experiment_directory(void);
void scorep_user_finish(bool is_early);

#define CALLER CALLER_STACK
#define UNUSED __attribute__((unused))
/* Threads may find a handle invalid at the same time. They all store the same value. */
#define LOAD(handle) __atomic_load_n(handle, __ATOMIC_ACQUIRE)
#define STORE(handle, value) __atomic_store_n(handle, value, __ATOMIC_RELEASE)

static Text text(const char *string) { return (Text){string, string ? strlen(string) : 0}; }

#define DEFINITION                                                                  \
    Region *handle, UNUSED const char **last_name, UNUSED uint32_t *last_file,      \
        const char *name, uint32_t type, const char *file, uint32_t line

__attribute__((noinline)) static Region define(Region *handle, const char *name, uint32_t type,
                                               const char *file, uint32_t line)
{
    Region region = scorep_user_region_at(text(name), type, text(file), line);
    STORE(handle, region);
    return region;
}

#define DEFINED (LOAD(handle) ?: define(handle, name, type, file, line))

void SCOREP_User_RegionInit(DEFINITION) { (void)DEFINED; }
void SCOREP_User_RegionBegin(DEFINITION) { scorep_user_enter(DEFINED, CALLER); }
void SCOREP_User_RegionEnter(Region region) { scorep_user_enter(region, CALLER); }
void SCOREP_User_RegionEnd(Region region) { scorep_user_end(region, CALLER); }

void SCOREP_User_RegionSetGroup(Region region, const char *group)
{
    scorep_user_set_group(region, text(group));
}

void SCOREP_User_RegionByNameBegin(const char *name, uint32_t type, const char *file, uint32_t line)
{
    scorep_user_enter(scorep_user_region_named(text(name), type, text(file), line), CALLER);
}

void SCOREP_User_RegionByNameEnd(const char *name) { scorep_user_end_named(text(name), CALLER); }

void SCOREP_User_RewindRegionBegin(DEFINITION) { scorep_user_mark_rewind(DEFINED, CALLER); }
void SCOREP_User_RewindRegionEnter(Region region) { scorep_user_mark_rewind(region, CALLER); }

void SCOREP_User_RewindRegionEnd(Region region, bool discard)
{
    scorep_user_check_rewind(region, discard, CALLER);
}

/* The name decides, not the handle: the Python binding has one handle for all names. */
void SCOREP_User_ParameterInt64(UNUSED uint64_t *handle, const char *name, int64_t value)
{
    scorep_user_signed_parameter(text(name), value, CALLER);
}

void SCOREP_User_ParameterUint64(UNUSED uint64_t *handle, const char *name, uint64_t value)
{
    scorep_user_unsigned_parameter(text(name), value, CALLER);
}

void SCOREP_User_ParameterString(UNUSED uint64_t *handle, const char *name, const char *value)
{
    scorep_user_text_parameter(text(name), text(value), CALLER);
}

void SCOREP_User_InitMetric(uint32_t *handle, const char *name, const char *unit, uint32_t type,
                            UNUSED int8_t context)
{
    if (!LOAD(handle))
        STORE(handle, scorep_user_define_metric(text(name), text(unit), type));
}

void SCOREP_User_TriggerMetricInt64(uint32_t metric, int64_t value)
{
    scorep_user_signed_metric(metric, value, CALLER);
}

void SCOREP_User_TriggerMetricUint64(uint32_t metric, uint64_t value)
{
    scorep_user_unsigned_metric(metric, value, CALLER);
}

void SCOREP_User_TriggerMetricDouble(uint32_t metric, double value)
{
    scorep_user_real_metric(metric, value, CALLER);
}

void SCOREP_User_CartTopologyCreate(Topology *handle, const char *name, uint32_t dimensions)
{
    if (!LOAD(handle))
        STORE(handle, scorep_user_create_topology(text(name), dimensions));
}

void SCOREP_User_CartTopologyAddDim(Topology topology, uint32_t size, bool periodic,
                                    const char *name)
{
    scorep_user_add_dimension(topology, size, periodic, text(name));
}

void SCOREP_User_CartTopologyInit(Topology topology) { scorep_user_complete_topology(topology); }

void SCOREP_User_CartTopologySetCoords(Topology topology, uint32_t count, ...)
{
    /* MAX_DIMENSIONS in runtime/user/src/topologies.rs. */
    enum { MAX_DIMENSIONS = 32 };
    int32_t coordinates[MAX_DIMENSIONS];
    va_list arguments;
    va_start(arguments, count);
    for (uint32_t i = 0; i < count && i < MAX_DIMENSIONS; i++)
        coordinates[i] = va_arg(arguments, int);
    va_end(arguments);
    scorep_user_set_coordinates(topology, count, coordinates);
}

void SCOREP_User_EnableRecording(void) { scorep_user_switch_recording(true, CALLER); }
void SCOREP_User_DisableRecording(void) { scorep_user_switch_recording(false, CALLER); }
bool SCOREP_User_RecordingEnabled(void) { return scorep_user_is_recording(); }

/* No header declares these three. The Python binding calls them. */
const char *SCOREP_GetExperimentDirName(void) { return scorep_user_experiment_directory(); }
void SCOREP_FinalizeMeasurement(void) { scorep_user_finish(true); }
static void finish_at_exit(void) { scorep_user_finish(false); }
void SCOREP_RegisterExitHandler(void) { atexit(finish_at_exit); }

/* Fortran. Handles have 8 bytes and start as -1, and the lengths of strings come last. */

#define ALIAS(NAME, OF) extern __typeof__(OF) NAME __attribute__((alias(#OF)));
/* Also under the names that -fno-underscoring and -fsecond-underscore make. */
#define FORTRAN(NAME, ...)                                                            \
    void scorep_f_##NAME##_(__VA_ARGS__);                                             \
    ALIAS(scorep_f_##NAME, scorep_f_##NAME##_) ALIAS(scorep_f_##NAME##__, scorep_f_##NAME##_) \
    void scorep_f_##NAME##_(__VA_ARGS__)
/* SCOREP_User.inc calls a routine by a shorter name where it needs the room. */
#define SHORT(NAME, OF) \
    ALIAS(scorep_f_##NAME, scorep_f_##OF##_) ALIAS(scorep_f_##NAME##_, scorep_f_##OF##_) \
    ALIAS(scorep_f_##NAME##__, scorep_f_##OF##_)

/* Some compilers pass a length in 4 bytes. */
typedef uint32_t Length;

static Text trimmed(const char *start, Length length)
{
    while (length && start[length - 1] == ' ')
        length--;
    return (Text){start, strnlen(start, length)};
}

static void *pointer(const intptr_t *handle)
{
    intptr_t value = LOAD(handle);
    return value == -1 ? NULL : (void *)value;
}

#define F_DEFINITION                                                                   \
    intptr_t *handle, const char *name, const uint32_t *type, const char *file,        \
        const uint32_t *line, Length name_length, Length file_length
#define F_NAMED \
    scorep_user_region_named(trimmed(name, name_length), *type, trimmed(file, file_length), *line)

static Region stored(intptr_t *handle, Region region)
{
    STORE(handle, (intptr_t)region);
    return region;
}

#define F_DEFINED (pointer(handle) ?: stored(handle, F_NAMED))

FORTRAN(init, F_DEFINITION) { (void)F_DEFINED; }
FORTRAN(begin, F_DEFINITION) { scorep_user_enter(F_DEFINED, CALLER); }
FORTRAN(regionenter, const intptr_t *handle) { scorep_user_enter(pointer(handle), CALLER); }
FORTRAN(regionend, const intptr_t *handle) { scorep_user_end(pointer(handle), CALLER); }

FORTRAN(regionbynamebegin, const char *name, const uint32_t *type, const char *file,
        const uint32_t *line, Length name_length, Length file_length)
{
    scorep_user_enter(F_NAMED, CALLER);
}

FORTRAN(regionbynameend, const char *name, Length length)
{
    scorep_user_end_named(trimmed(name, length), CALLER);
}

/* A logical of any kind has its truth in the lowest bit. */
#define IS_TRUE(logical) (*(logical) & 1)

FORTRAN(rewindbegin, F_DEFINITION) { scorep_user_mark_rewind(F_DEFINED, CALLER); }

FORTRAN(rewindregionend, const intptr_t *handle, const char *discard)
{
    scorep_user_check_rewind(pointer(handle), IS_TRUE(discard), CALLER);
}

FORTRAN(parameterint64, UNUSED void *handle, const char *name, const int64_t *value, Length length)
{
    scorep_user_signed_parameter(trimmed(name, length), *value, CALLER);
}

FORTRAN(parameteruint64, UNUSED void *handle, const char *name, const uint64_t *value,
        Length length)
{
    scorep_user_unsigned_parameter(trimmed(name, length), *value, CALLER);
}

FORTRAN(parameterstring, UNUSED void *handle, const char *name, const char *value,
        Length name_length, Length value_length)
{
    scorep_user_text_parameter(trimmed(name, name_length), trimmed(value, value_length), CALLER);
}

SHORT(pari, parameterint64)
SHORT(paru, parameteruint64)

static uint32_t metric(const intptr_t *handle) { return (uintptr_t)pointer(handle); }

FORTRAN(initmetric, intptr_t *handle, const char *name, const char *unit, const uint32_t *type,
        UNUSED const void *context, Length name_length, Length unit_length)
{
    if (!metric(handle))
        STORE(handle, scorep_user_define_metric(trimmed(name, name_length),
                                                trimmed(unit, unit_length), *type));
}

FORTRAN(metricint64, const intptr_t *handle, const int64_t *value)
{
    scorep_user_signed_metric(metric(handle), *value, CALLER);
}

FORTRAN(metricuint64, const intptr_t *handle, const uint64_t *value)
{
    scorep_user_unsigned_metric(metric(handle), *value, CALLER);
}

FORTRAN(metricdouble, const intptr_t *handle, const double *value)
{
    scorep_user_real_metric(metric(handle), *value, CALLER);
}

SHORT(meti, metricint64)
SHORT(metu, metricuint64)
SHORT(metd, metricdouble)

FORTRAN(carttopologycreate, intptr_t *handle, const char *name, const uint32_t *dimensions,
        Length length)
{
    if (!pointer(handle))
        STORE(handle, (intptr_t)scorep_user_create_topology(trimmed(name, length), *dimensions));
}

FORTRAN(carttopologyadddim, const intptr_t *handle, const uint32_t *size, const char *periodic,
        const char *name, Length length)
{
    scorep_user_add_dimension(pointer(handle), *size, IS_TRUE(periodic), trimmed(name, length));
}

FORTRAN(carttopologyinit, const intptr_t *handle) { scorep_user_complete_topology(pointer(handle)); }

FORTRAN(carttopologysetcoords, const intptr_t *handle, const uint32_t *count,
        const int32_t *coordinates)
{
    scorep_user_set_coordinates(pointer(handle), *count, coordinates);
}

FORTRAN(enablerecording, void) { scorep_user_switch_recording(true, CALLER); }
FORTRAN(disablerecording, void) { scorep_user_switch_recording(false, CALLER); }
FORTRAN(recordingenabled, int32_t *flag) { *flag = scorep_user_is_recording(); }
