/* The vocabulary of metric plug-ins. The numbers are part of the binary interface. */
#ifndef SCOREP_METRIC_TYPES_H
#define SCOREP_METRIC_TYPES_H

#include <stdint.h>

/* Values always travel as the 64 bits of a uint64_t. */
typedef enum SCOREP_MetricValueType {
    SCOREP_METRIC_VALUE_INT64,
    SCOREP_METRIC_VALUE_UINT64,
    SCOREP_METRIC_VALUE_DOUBLE,
    SCOREP_INVALID_METRIC_VALUE_TYPE
} SCOREP_MetricValueType;

/* The last word says which time a value stands for: all since the START, one POINT, that since
 * the LAST value, or that until the NEXT. */
typedef enum SCOREP_MetricMode {
    SCOREP_METRIC_MODE_ACCUMULATED_START,
    SCOREP_METRIC_MODE_ACCUMULATED_POINT,
    SCOREP_METRIC_MODE_ACCUMULATED_LAST,
    SCOREP_METRIC_MODE_ACCUMULATED_NEXT,
    SCOREP_METRIC_MODE_ABSOLUTE_POINT,
    SCOREP_METRIC_MODE_ABSOLUTE_LAST,
    SCOREP_METRIC_MODE_ABSOLUTE_NEXT,
    SCOREP_METRIC_MODE_RELATIVE_POINT,
    SCOREP_METRIC_MODE_RELATIVE_LAST,
    SCOREP_METRIC_MODE_RELATIVE_NEXT,
    SCOREP_INVALID_METRIC_MODE
} SCOREP_MetricMode;

typedef enum SCOREP_MetricBase {
    SCOREP_METRIC_BASE_BINARY,
    SCOREP_METRIC_BASE_DECIMAL,
    SCOREP_INVALID_METRIC_BASE
} SCOREP_MetricBase;

/* Who reads: every thread, or the main thread of each process, of one per host, or of rank 0. */
typedef enum SCOREP_MetricPer {
    SCOREP_METRIC_PER_THREAD,
    SCOREP_METRIC_PER_PROCESS,
    SCOREP_METRIC_PER_HOST,
    SCOREP_METRIC_ONCE,
    SCOREP_METRIC_PER_MAX
} SCOREP_MetricPer;

typedef enum SCOREP_MetricSynchronicity {
    SCOREP_METRIC_STRICTLY_SYNC, /* get_current_value at each enter and leave */
    SCOREP_METRIC_SYNC,          /* get_optional_value at each enter and leave */
    SCOREP_METRIC_ASYNC_EVENT,   /* get_all_values at each enter and leave, and at the end */
    SCOREP_METRIC_ASYNC,         /* get_all_values at the end */
    SCOREP_METRIC_SYNC_TYPE_MAX
} SCOREP_MetricSynchronicity;

typedef struct SCOREP_MetricTimeValuePair {
    uint64_t timestamp; /* from the function that set_clock_function was given */
    uint64_t value;
} SCOREP_MetricTimeValuePair;

typedef enum SCOREP_MetricSynchronizationMode {
    SCOREP_METRIC_SYNCHRONIZATION_MODE_BEGIN,     /* at start-up, without MPI */
    SCOREP_METRIC_SYNCHRONIZATION_MODE_BEGIN_MPP, /* in MPI_Init */
    SCOREP_METRIC_SYNCHRONIZATION_MODE_END,       /* in MPI_Finalize, or at exit */
    SCOREP_METRIC_SYNCHRONIZATION_MODE_MAX
} SCOREP_MetricSynchronizationMode;

#endif
