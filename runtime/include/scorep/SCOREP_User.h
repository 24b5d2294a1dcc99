/* The user API for C and C++. Without SCOREP_USER_ENABLE, which `scorep --user` defines, every
 * macro vanishes. Statements and declarations bring their own semicolon. */

#ifndef SCOREP_USER_H
#define SCOREP_USER_H

/* Before C99 and C++11, variadic macros and `bool` would each cost a warning. */
#if defined(__GNUC__) && !(defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L) && \
    !(defined(__cplusplus) && __cplusplus >= 201103L)
#pragma GCC system_header
#endif

#ifdef SCOREP_USER_ENABLE

#include "SCOREP_User_Functions.h"

#if !defined(SCOREP_USER_FUNCTION_NAME) && defined(__GNUC__)
#define SCOREP_USER_FUNCTION_NAME (__extension__ __func__)
#elif !defined(SCOREP_USER_FUNCTION_NAME)
#define SCOREP_USER_FUNCTION_NAME __func__
#endif

#define SCOREP_USER_HERE_(handle, name, type) \
    &(handle), SCOREP_USER_NULL_, SCOREP_USER_NULL_, name, type, __FILE__, __LINE__
#define SCOREP_USER_PARAMETER_(Type, name, value) \
    { \
        static SCOREP_User_ParameterHandle scorep_user_parameter = SCOREP_USER_INVALID_PARAMETER; \
        SCOREP_User_Parameter##Type(&scorep_user_parameter, name, value); \
    }

/* Regions by handle. */
#define SCOREP_USER_REGION_DEFINE(handle) \
    static SCOREP_User_RegionHandle handle = SCOREP_USER_INVALID_REGION;
#define SCOREP_USER_GLOBAL_REGION_DEFINE(handle) \
    SCOREP_User_RegionHandle handle = SCOREP_USER_INVALID_REGION;
#define SCOREP_USER_GLOBAL_REGION_EXTERNAL(handle) extern SCOREP_User_RegionHandle handle;
#define SCOREP_USER_REGION_INIT(handle, name, type) \
    SCOREP_User_RegionInit(SCOREP_USER_HERE_(handle, name, type));
#define SCOREP_USER_REGION_BEGIN(handle, name, type) \
    SCOREP_User_RegionBegin(SCOREP_USER_HERE_(handle, name, type));
#define SCOREP_USER_REGION_ENTER(handle) SCOREP_User_RegionEnter(handle);
#define SCOREP_USER_REGION_END(handle) SCOREP_User_RegionEnd(handle);
#define SCOREP_USER_OA_PHASE_BEGIN(handle, name, type) SCOREP_USER_REGION_BEGIN(handle, name, type)
#define SCOREP_USER_OA_PHASE_END(handle) SCOREP_USER_REGION_END(handle)

/* Regions by name. */
#define SCOREP_USER_REGION_BY_NAME_BEGIN(name, type) \
    SCOREP_User_RegionByNameBegin(name, type, "", 0);
#define SCOREP_USER_REGION_BY_NAME_END(name) SCOREP_User_RegionByNameEnd(name);

/* The enclosing function. */
#define SCOREP_USER_FUNC_DEFINE()
#define SCOREP_USER_FUNC_BEGIN() \
    SCOREP_USER_REGION_DEFINE(scorep_user_function) \
    SCOREP_USER_REGION_BEGIN(scorep_user_function, SCOREP_USER_FUNCTION_NAME, \
                             SCOREP_USER_REGION_TYPE_FUNCTION)
#define SCOREP_USER_FUNC_END() SCOREP_USER_REGION_END(scorep_user_function)

/* Stretches that the trace may forget. */
#define SCOREP_USER_REWIND_DEFINE(handle) SCOREP_USER_REGION_DEFINE(handle)
#define SCOREP_USER_REWIND_POINT(handle, name) \
    SCOREP_User_RewindRegionBegin(SCOREP_USER_HERE_(handle, name, SCOREP_USER_REGION_TYPE_COMMON));
#define SCOREP_USER_REWIND_CHECK(handle, discard) SCOREP_User_RewindRegionEnd(handle, discard);

/* Parameters of the innermost open region. */
#define SCOREP_USER_PARAMETER_INT64(name, value) SCOREP_USER_PARAMETER_(Int64, name, value)
#define SCOREP_USER_PARAMETER_UINT64(name, value) SCOREP_USER_PARAMETER_(Uint64, name, value)
#define SCOREP_USER_PARAMETER_STRING(name, value) SCOREP_USER_PARAMETER_(String, name, value)

/* Metrics. */
#define SCOREP_USER_METRIC_LOCAL(metric) \
    static SCOREP_SamplingSetHandle metric = SCOREP_INVALID_SAMPLING_SET;
#define SCOREP_USER_METRIC_GLOBAL(metric) \
    SCOREP_SamplingSetHandle metric = SCOREP_INVALID_SAMPLING_SET;
#define SCOREP_USER_METRIC_EXTERNAL(metric) extern SCOREP_SamplingSetHandle metric;
#define SCOREP_USER_METRIC_INIT(metric, name, unit, type, context) \
    SCOREP_User_InitMetric(&(metric), name, unit, type, context);
#define SCOREP_USER_METRIC_INT64(metric, value) SCOREP_User_TriggerMetricInt64(metric, value);
#define SCOREP_USER_METRIC_UINT64(metric, value) SCOREP_User_TriggerMetricUint64(metric, value);
#define SCOREP_USER_METRIC_DOUBLE(metric, value) SCOREP_User_TriggerMetricDouble(metric, value);

/* Topologies. */
#define SCOREP_USER_CARTESIAN_TOPOLOGY_DEFINE(topology)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(topology, name, dimensions) \
    static SCOREP_User_CartesianTopologyHandle topology = SCOREP_USER_INVALID_CARTESIAN_TOPOLOGY; \
    SCOREP_User_CartTopologyCreate(&(topology), name, dimensions);
#define SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(topology, size, periodic, name) \
    SCOREP_User_CartTopologyAddDim(topology, size, periodic, name);
#define SCOREP_USER_CARTESIAN_TOPOLOGY_INIT(topology) SCOREP_User_CartTopologyInit(topology);
#define SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(topology, dimensions, ...) \
    SCOREP_User_CartTopologySetCoords(topology, dimensions, __VA_ARGS__);

/* Recording, for the whole process. */
#define SCOREP_RECORDING_ON() SCOREP_User_EnableRecording();
#define SCOREP_RECORDING_OFF() SCOREP_User_DisableRecording();
#define SCOREP_RECORDING_IS_ON() SCOREP_User_RecordingEnabled()

#ifdef __cplusplus

/* Keeps the scope's own functions out of the profile, also without optimisation. */
#ifdef __GNUC__
#define SCOREP_USER_UNSEEN_ __attribute__((always_inline, no_instrument_function))
#else
#define SCOREP_USER_UNSEEN_
#endif

class SCOREP_User_Scope {
public:
    SCOREP_USER_UNSEEN_ explicit SCOREP_User_Scope(SCOREP_User_RegionHandle handle)
        : handle_(handle) {}
    SCOREP_USER_UNSEEN_ ~SCOREP_User_Scope() { SCOREP_User_RegionEnd(handle_); }

private:
    SCOREP_User_Scope(const SCOREP_User_Scope &);
    SCOREP_User_Scope &operator=(const SCOREP_User_Scope &);

    SCOREP_User_RegionHandle handle_;
};

/* A region that lasts to the end of the scope. */
#define SCOREP_USER_REGION(name, type) \
    SCOREP_USER_REGION_DEFINE(scorep_user_scope_handle) \
    SCOREP_USER_REGION_BEGIN(scorep_user_scope_handle, name, type) \
    SCOREP_User_Scope scorep_user_scope(scorep_user_scope_handle);

#else
#define SCOREP_USER_REGION(name, type)
#endif

#else /* SCOREP_USER_ENABLE */

#define SCOREP_USER_REGION(name, type)
#define SCOREP_USER_REGION_DEFINE(handle)
#define SCOREP_USER_GLOBAL_REGION_DEFINE(handle)
#define SCOREP_USER_GLOBAL_REGION_EXTERNAL(handle)
#define SCOREP_USER_REGION_INIT(handle, name, type)
#define SCOREP_USER_REGION_BEGIN(handle, name, type)
#define SCOREP_USER_REGION_ENTER(handle)
#define SCOREP_USER_REGION_END(handle)
#define SCOREP_USER_OA_PHASE_BEGIN(handle, name, type)
#define SCOREP_USER_OA_PHASE_END(handle)
#define SCOREP_USER_REGION_BY_NAME_BEGIN(name, type)
#define SCOREP_USER_REGION_BY_NAME_END(name)
#define SCOREP_USER_FUNC_DEFINE()
#define SCOREP_USER_FUNC_BEGIN()
#define SCOREP_USER_FUNC_END()
#define SCOREP_USER_REWIND_DEFINE(handle)
#define SCOREP_USER_REWIND_POINT(handle, name)
#define SCOREP_USER_REWIND_CHECK(handle, discard)
#define SCOREP_USER_PARAMETER_INT64(name, value)
#define SCOREP_USER_PARAMETER_UINT64(name, value)
#define SCOREP_USER_PARAMETER_STRING(name, value)
#define SCOREP_USER_METRIC_LOCAL(metric)
#define SCOREP_USER_METRIC_GLOBAL(metric)
#define SCOREP_USER_METRIC_EXTERNAL(metric)
#define SCOREP_USER_METRIC_INIT(metric, name, unit, type, context)
#define SCOREP_USER_METRIC_INT64(metric, value)
#define SCOREP_USER_METRIC_UINT64(metric, value)
#define SCOREP_USER_METRIC_DOUBLE(metric, value)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_DEFINE(topology)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(topology, name, dimensions)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(topology, size, periodic, name)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_INIT(topology)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(topology, dimensions, ...)
#define SCOREP_RECORDING_ON()
#define SCOREP_RECORDING_OFF()
#define SCOREP_RECORDING_IS_ON() 0

#endif
#endif
