// Raises the events of a compute construct on a device.
#define _GNU_SOURCE
#include <acc_prof.h>
#include <dlfcn.h>
#include <stddef.h>

static acc_prof_callback callbacks[acc_ev_last];

static void add(acc_event_t event, acc_prof_callback callback, acc_register_t mode) {
    if (mode == acc_reg) callbacks[event] = callback;
}

static void raise_event(acc_event_t event, const char *file) {
    acc_prof_info info = {event, sizeof info, .src_file = file, .line_no = file ? 7 : -1};
    acc_event_info details = {.data_event = {event, sizeof details.data_event, .bytes = 1024}};
    acc_api_info api = {acc_device_api_none, sizeof api};
    if (callbacks[event]) callbacks[event](&info, &details, &api);
}

void offload(int times) {
    static const acc_event_t construct[] = {
        acc_ev_enter_data_start, acc_ev_alloc, acc_ev_enqueue_upload_start,
        acc_ev_enqueue_upload_end, acc_ev_enter_data_end,

        acc_ev_compute_construct_start, acc_ev_enqueue_launch_start, acc_ev_enqueue_launch_end,
        acc_ev_wait_start, acc_ev_wait_end, acc_ev_compute_construct_end,

        acc_ev_exit_data_start, acc_ev_enqueue_download_start, acc_ev_enqueue_download_end,
        acc_ev_free, acc_ev_exit_data_end,
    };
    __typeof__(&acc_register_library) start_tool = dlsym(RTLD_DEFAULT, "acc_register_library");
    if (start_tool) start_tool(add, NULL, NULL);

    raise_event(acc_ev_device_init_start, NULL);
    raise_event(acc_ev_device_init_end, NULL);
    while (times--)
        for (size_t i = 0; i < sizeof construct / sizeof *construct; i++)
            raise_event(construct[i], "/src/jacobi.f90");
    raise_event(acc_ev_device_shutdown_start, NULL);
    raise_event(acc_ev_device_shutdown_end, NULL);
}
