/* A plug-in of the kind SYNC, read PER, whose counters go up by a step with each question. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <scorep/SCOREP_MetricPlugins.h>

static uint64_t (*now)(void);
static __thread uint64_t questions;

static int32_t initialize(void) { return 0; }
static void finalize(void) { fputs("finalized\n", stderr); }
static void set_clock(uint64_t (*clock)(void)) { now = clock; }
static int32_t add_counter(char *name) { return strcmp(name, "refused") ? 7 : -1; }

/* It reads a file and allocates, as real meters do. */
static uint64_t current(int32_t id) {
    FILE *sensor = fopen("/dev/zero", "r");
    questions += fgetc(sensor) == 0;
    fclose(sensor);
    return id * questions;
}

static void synchronize(bool is_responsible, SCOREP_MetricSynchronizationMode mode) {
    fprintf(stderr, "synchronize %d %d\n", is_responsible, mode);
}

static SCOREP_Metric_Plugin_MetricProperties *event_info(char *token) {
    SCOREP_Metric_Plugin_MetricProperties *list = calloc(2, sizeof *list);
    if (strcmp(token, "unknown")) {
        list->name = strdup(token);
        list->mode = strcmp(token, "level") ? SCOREP_METRIC_MODE_ACCUMULATED_START
                                            : SCOREP_METRIC_MODE_ABSOLUTE_POINT;
        list->value_type = SCOREP_METRIC_VALUE_UINT64;
        list->base = SCOREP_METRIC_BASE_DECIMAL;
        list->unit = "J";
    }
    return list;
}

static bool optional(int32_t id, uint64_t *value) {
    *value = current(id);
    return questions % 2;
}

static uint64_t all_values(int32_t id, SCOREP_MetricTimeValuePair **list) {
    *list = calloc(1, sizeof **list);
    **list = (SCOREP_MetricTimeValuePair){now(), current(id)};
    return 1;
}

SCOREP_METRIC_PLUGIN_ENTRY(meter) {
    return (SCOREP_Metric_Plugin_Info){
        .plugin_version = SCOREP_METRIC_PLUGIN_VERSION,
        .run_per = PER,
        .sync = SYNC,
        .initialize = initialize,
        .finalize = finalize,
        .get_event_info = event_info,
        .add_counter = add_counter,
        .get_current_value = current,
        .get_optional_value = optional,
        .set_clock_function = set_clock,
        .get_all_values = all_values,
        .synchronize = synchronize,
    };
}
