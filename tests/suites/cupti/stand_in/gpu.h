/* What a test program can do with the stand-in. Each call is one of CUDA's runtime, which makes one
 * of its driver. Times are in microseconds. */
#pragma once
#include <stddef.h>

enum { TO_DEVICE = 1, TO_HOST = 2, ON_DEVICE = 8, ON_HOST = 9, PEER = 10 };

/* Each device has one context. A thread starts on device 0. */
void gpu_set_device(int device);
void gpu_launch(const char *kernel, int stream, long duration);
void gpu_launch_by_driver(const char *kernel, int stream, long duration);
/* A launch that is captured into a graph, and so has no record. */
void gpu_capture(void);
/* Two kernels `node` on the streams 21 and 22, and a copy of 64 bytes to the host. */
void gpu_launch_graph(void);
void gpu_copy(int direction, size_t bytes, int stream, long duration);
void gpu_fill(size_t bytes, int stream);
void gpu_synchronize(void);
/* Gives 0 for more than 1 TiB. */
unsigned long long gpu_allocate(size_t bytes);
/* Rows are padded to 512 bytes. */
unsigned long long gpu_allocate_rows(size_t width, size_t height);
void gpu_free(unsigned long long address);
void gpu_reset(void);

/* CUPTI drops so many records. */
void stand_in_drop(int count);
/* CUPTI meets a fatal error, and takes itself down. */
void stand_in_fail(void);
/* Delivers a file of SCOREP_CUDA_SAVE_BUFFERS, moved to the present. */
void stand_in_replay(const char *path);
