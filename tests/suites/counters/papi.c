/* Stands in for PAPI on a processor with counters. It is compiled against the real header, and
 * both presets grow by a fixed step with each reading. */
#include <papi.h>
#include <string.h>

static __thread int codes[2], count;
static __thread long long readings;

int PAPI_library_init(int version) { return version == PAPI_VER_CURRENT ? version : PAPI_EINVAL; }
int PAPI_thread_init(unsigned long (*id)(void)) { return id ? PAPI_OK : PAPI_EINVAL; }
int PAPI_register_thread(void) { return PAPI_OK; }
int PAPI_unregister_thread(void) { return PAPI_OK; }
char *PAPI_strerror(int code) { return code == PAPI_ENOEVNT ? "Event does not exist" : "Error"; }

int PAPI_event_name_to_code(const char *name, int *code) {
    *code = !strcmp(name, "PAPI_TOT_INS") ? PAPI_TOT_INS : PAPI_TOT_CYC;
    return *code == PAPI_TOT_INS || !strcmp(name, "PAPI_TOT_CYC") ? PAPI_OK : PAPI_ENOEVNT;
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info) {
    memset(info, 0, sizeof *info);
    strcpy(info->long_descr, code == PAPI_TOT_INS ? "Instructions completed" : "Total cycles");
    strcpy(info->units, code == PAPI_TOT_INS ? "" : "cycles");
    return PAPI_OK;
}

int PAPI_create_eventset(int *set) { return *set = count = 0; }
int PAPI_add_event(int set, int code) { return codes[count++] = code, set; }
int PAPI_start(int set) { return set; }
int PAPI_stop(int set, long long *values) { return PAPI_read(set, values); }
int PAPI_cleanup_eventset(int set) { return set; }
int PAPI_destroy_eventset(int *set) { return *set = PAPI_NULL, PAPI_OK; }

int PAPI_read(int set, long long *values) {
    readings++;
    for (int i = 0; i < count; i++) values[i] = readings * (codes[i] == PAPI_TOT_INS ? 300 : 100);
    return set;
}
