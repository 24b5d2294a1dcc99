/* The functions behind the macros of SCOREP_User.h. They are declared with or without
 * SCOREP_USER_ENABLE. Strings are copied, and `lastFileName` and `lastFile` may be null. */

#ifndef SCOREP_USER_FUNCTIONS_H
#define SCOREP_USER_FUNCTIONS_H

/* In C89, `bool` would cost a warning. */
#if defined(__GNUC__) && !defined(__STDC_VERSION__) && !defined(__cplusplus)
#pragma GCC system_header
#endif

#include "SCOREP_User_Types.h"
#include "SCOREP_User_Variables.h"

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

/* Defines the region, unless `*handle` is valid already. */
void SCOREP_User_RegionInit(SCOREP_User_RegionHandle *handle, const char **lastFileName,
                            SCOREP_SourceFileHandle *lastFile, const char *name,
                            SCOREP_User_RegionType type, const char *file, uint32_t line);
void SCOREP_User_RegionSetGroup(SCOREP_User_RegionHandle handle, const char *group);
void SCOREP_User_RegionEnter(SCOREP_User_RegionHandle handle);
/* SCOREP_User_RegionInit, then SCOREP_User_RegionEnter. */
void SCOREP_User_RegionBegin(SCOREP_User_RegionHandle *handle, const char **lastFileName,
                             SCOREP_SourceFileHandle *lastFile, const char *name,
                             SCOREP_User_RegionType type, const char *file, uint32_t line);
void SCOREP_User_RegionEnd(SCOREP_User_RegionHandle handle);

void SCOREP_User_RegionByNameBegin(const char *name, SCOREP_User_RegionType type, const char *file,
                                   uint32_t line);
void SCOREP_User_RegionByNameEnd(const char *name);

void SCOREP_User_RewindRegionEnter(SCOREP_User_RegionHandle handle);
void SCOREP_User_RewindRegionBegin(SCOREP_User_RegionHandle *handle, const char **lastFileName,
                                   SCOREP_SourceFileHandle *lastFile, const char *name,
                                   SCOREP_User_RegionType type, const char *file, uint32_t line);
/* With `discard`, the trace loses the events of this thread since the region began. */
void SCOREP_User_RewindRegionEnd(SCOREP_User_RegionHandle handle, bool discard);

void SCOREP_User_ParameterInt64(SCOREP_User_ParameterHandle *handle, const char *name,
                                int64_t value);
void SCOREP_User_ParameterUint64(SCOREP_User_ParameterHandle *handle, const char *name,
                                 uint64_t value);
void SCOREP_User_ParameterString(SCOREP_User_ParameterHandle *handle, const char *name,
                                 const char *value);

void SCOREP_User_InitMetric(SCOREP_SamplingSetHandle *handle, const char *name, const char *unit,
                            SCOREP_User_MetricType type, int8_t context);
void SCOREP_User_TriggerMetricInt64(SCOREP_SamplingSetHandle handle, int64_t value);
void SCOREP_User_TriggerMetricUint64(SCOREP_SamplingSetHandle handle, uint64_t value);
void SCOREP_User_TriggerMetricDouble(SCOREP_SamplingSetHandle handle, double value);

void SCOREP_User_CartTopologyCreate(SCOREP_User_CartesianTopologyHandle *handle, const char *name,
                                    uint32_t dimensions);
void SCOREP_User_CartTopologyAddDim(SCOREP_User_CartesianTopologyHandle handle, uint32_t size,
                                    bool periodic, const char *name);
void SCOREP_User_CartTopologyInit(SCOREP_User_CartesianTopologyHandle handle);
/* Places the calling thread. One `int` follows for each dimension. */
void SCOREP_User_CartTopologySetCoords(SCOREP_User_CartesianTopologyHandle handle,
                                       uint32_t dimensions, ...);

void SCOREP_User_EnableRecording(void);
void SCOREP_User_DisableRecording(void);
bool SCOREP_User_RecordingEnabled(void);

#ifdef __cplusplus
}
#endif

#endif
