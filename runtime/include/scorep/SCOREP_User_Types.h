/* The types and constants of the user API. Language bindings have these values built in. */

#ifndef SCOREP_USER_TYPES_H
#define SCOREP_USER_TYPES_H

#include <stddef.h>

#include "SCOREP_PublicTypes.h"

#if defined(__cplusplus) && __cplusplus >= 201103L
#define SCOREP_USER_NULL_ nullptr
#else
#define SCOREP_USER_NULL_ NULL
#endif

typedef struct SCOREP_User_Region *SCOREP_User_RegionHandle;
#define SCOREP_USER_INVALID_REGION SCOREP_USER_NULL_

typedef uint64_t SCOREP_User_ParameterHandle;
#define SCOREP_USER_INVALID_PARAMETER UINT64_MAX

typedef struct SCOREP_User_Topology *SCOREP_User_CartesianTopologyHandle;
#define SCOREP_USER_INVALID_CARTESIAN_TOPOLOGY SCOREP_USER_NULL_

/* Bits, which may be combined. */
typedef uint32_t SCOREP_User_RegionType;
#define SCOREP_USER_REGION_TYPE_COMMON 0
#define SCOREP_USER_REGION_TYPE_FUNCTION 1
#define SCOREP_USER_REGION_TYPE_LOOP 2
#define SCOREP_USER_REGION_TYPE_DYNAMIC 4
#define SCOREP_USER_REGION_TYPE_PHASE 8

typedef uint32_t SCOREP_User_MetricType;
#define SCOREP_USER_METRIC_TYPE_INT64 0
#define SCOREP_USER_METRIC_TYPE_UINT64 1
#define SCOREP_USER_METRIC_TYPE_DOUBLE 2

#define SCOREP_USER_METRIC_CONTEXT_GLOBAL 0
#define SCOREP_USER_METRIC_CONTEXT_CALLPATH 1

#endif
