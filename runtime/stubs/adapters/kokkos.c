/* The library that Kokkos loads as its tool. The prototypes are those of Kokkos'
 * impl/Kokkos_Profiling_C_Interface.h. */

#include <stdint.h>

#include "machine.h"

/* Kind in runtime/kokkos/src/names.rs. */
enum kind { KERNEL, USER, COPY };

struct space {
    char name[64];
};

void scorep_kokkos_start(void (*in_tool)(void));
void scorep_kokkos_loaded(void);
uint64_t scorep_kokkos_begin(const char *label, void *caller_stack);
void scorep_kokkos_end(uint64_t kernel, void *caller_stack);
void scorep_kokkos_push(enum kind kind, const char *label, uint64_t bytes, void *caller_stack);
void scorep_kokkos_pop(enum kind kind, void *caller_stack);
uint32_t scorep_kokkos_create_section(const char *label);
void scorep_kokkos_switch_section(uint32_t section, _Bool is_on, void *caller_stack);
void scorep_kokkos_destroy_section(uint32_t section);
void scorep_kokkos_count_memory(_Bool is_allocated, uint64_t bytes);

#define CALLER CALLER_STACK
#define UNUSED __attribute__((unused))

__attribute__((constructor)) static void start(void) { scorep_kokkos_start(start); }

void kokkosp_init_library(void) { scorep_kokkos_loaded(); }

/* By default Kokkos would wait for the device around every kernel, and so change the run. */
void kokkosp_request_tool_settings(UNUSED uint32_t count, _Bool *requires_global_fencing)
{
    *requires_global_fencing = 0;
}

#define KERNELS(NAME)                                                                      \
    void kokkosp_begin_##NAME(const char *label, UNUSED uint32_t device, uint64_t *kernel) \
    {                                                                                      \
        *kernel = scorep_kokkos_begin(label, CALLER);                                      \
    }                                                                                      \
    void kokkosp_end_##NAME(uint64_t kernel) { scorep_kokkos_end(kernel, CALLER); }

KERNELS(parallel_for)
KERNELS(parallel_reduce)
KERNELS(parallel_scan)

void kokkosp_push_profile_region(const char *label) { scorep_kokkos_push(USER, label, 0, CALLER); }
void kokkosp_pop_profile_region(void) { scorep_kokkos_pop(USER, CALLER); }

void kokkosp_profile_event(const char *label)
{
    scorep_kokkos_push(USER, label, 0, CALLER);
    scorep_kokkos_pop(USER, CALLER);
}

void kokkosp_create_profile_section(const char *label, uint32_t *section)
{
    *section = scorep_kokkos_create_section(label);
}

void kokkosp_start_profile_section(uint32_t id) { scorep_kokkos_switch_section(id, 1, CALLER); }
void kokkosp_stop_profile_section(uint32_t id) { scorep_kokkos_switch_section(id, 0, CALLER); }

void kokkosp_destroy_profile_section(uint32_t id)
{
    scorep_kokkos_switch_section(id, 0, CALLER);
    scorep_kokkos_destroy_section(id);
}

#define VIEW(NAME) \
    UNUSED struct space NAME, UNUSED const char *NAME##_label, UNUSED const void *NAME##_data

void kokkosp_allocate_data(VIEW(view), uint64_t bytes) { scorep_kokkos_count_memory(1, bytes); }
void kokkosp_deallocate_data(VIEW(view), uint64_t bytes) { scorep_kokkos_count_memory(0, bytes); }

void kokkosp_begin_deep_copy(VIEW(to), VIEW(from), uint64_t bytes)
{
    scorep_kokkos_push(COPY, "Kokkos::deep_copy", bytes, CALLER);
}

void kokkosp_end_deep_copy(void) { scorep_kokkos_pop(COPY, CALLER); }
