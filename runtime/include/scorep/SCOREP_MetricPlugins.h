/* A metric plug-in is a library lib<name>.so that supplies counters. It is not linked with the
 * runtime, and defines one function:
 *
 *     SCOREP_METRIC_PLUGIN_ENTRY(name) { SCOREP_Metric_Plugin_Info info = {0}; ...; return info; }
 */
#ifndef SCOREP_METRIC_PLUGINS_H
#define SCOREP_METRIC_PLUGINS_H

#include <stdbool.h>

#include <scorep/SCOREP_MetricTypes.h>

#define SCOREP_METRIC_PLUGIN_VERSION 1

#ifdef __cplusplus
#define SCOREP_METRIC_PLUGIN_LINKAGE extern "C"
#else
#define SCOREP_METRIC_PLUGIN_LINKAGE extern
#endif

#define SCOREP_METRIC_PLUGIN_ENTRY(name)                                                           \
    SCOREP_METRIC_PLUGIN_LINKAGE __attribute__((visibility("default")))                            \
    SCOREP_Metric_Plugin_Info SCOREP_MetricPlugin_##name##_get_info(void)

typedef struct SCOREP_Metric_Plugin_MetricProperties {
    char *name;
    char *description; /* may be NULL */
    SCOREP_MetricMode mode;
    SCOREP_MetricValueType value_type;
    SCOREP_MetricBase base;
    int64_t exponent; /* a value stands for value * base^exponent units */
    char *unit;       /* NULL for a plain count */
} SCOREP_Metric_Plugin_MetricProperties;

/* What a plug-in does not set must be zero. */
typedef struct SCOREP_Metric_Plugin_Info {
    uint32_t plugin_version; /* SCOREP_METRIC_PLUGIN_VERSION */
    SCOREP_MetricPer run_per;
    SCOREP_MetricSynchronicity sync;
    /* The fewest clock ticks between two calls of get_optional_value or get_all_values. */
    uint64_t delta_t;

    /* Required. Once per process; any result but 0 leaves the plug-in unused. */
    int32_t (*initialize)(void);
    /* Required. The last call, at exit. */
    void (*finalize)(void);
    /* Required. The counters that one word of SCOREP_METRIC_<NAME> stands for, in an array that
     * ends with a NULL name. The array and the names are from malloc, and pass to the caller. */
    SCOREP_Metric_Plugin_MetricProperties *(*get_event_info)(char *token);
    /* Required. Called on each thread that will read the counter. Gives an id, or a negative
     * number if the counter cannot be had. */
    int32_t (*add_counter)(char *metric_name);

    /* Required for SCOREP_METRIC_STRICTLY_SYNC. */
    uint64_t (*get_current_value)(int32_t id);
    /* Required for SCOREP_METRIC_SYNC. Tells whether it has stored a value. */
    bool (*get_optional_value)(int32_t id, uint64_t *value);
    /* Required for both asynchronous kinds. It is called before initialize. */
    void (*set_clock_function)(uint64_t (*clock_time)(void));
    /* Required for both asynchronous kinds. Gives the number of values since the last call. Their
     * array is from malloc, and passes to the caller. */
    uint64_t (*get_all_values)(int32_t id, SCOREP_MetricTimeValuePair **time_value_list);
    /* Optional. Called on every process; is_responsible tells whether this one reads. */
    void (*synchronize)(bool is_responsible, SCOREP_MetricSynchronizationMode sync_mode);

    uint64_t reserved[92];
} SCOREP_Metric_Plugin_Info;

#endif
