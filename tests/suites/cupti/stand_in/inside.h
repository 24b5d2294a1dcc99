/* A stand-in for CUPTI and the driver in one library. It follows CUPTI's documentation, takes the
 * awkward choice where that leaves one, and aborts when a client breaks a rule. The tests define
 * `NewestKernel` and its kin as the newest records of the headers in use. */
#pragma once
#define _GNU_SOURCE
#include <cupti.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu.h"

#pragma GCC visibility push(hidden)

#define REQUIRE(rule) ((rule) ? (void)0 : (fprintf(stderr, "stand-in: broken: %s\n", #rule), abort()))

typedef union {
    CUpti_Activity any;
    NewestKernel kernel;
    NewestMemcpy copy;
    NewestMemcpyPtoP peer;
    NewestMemset fill;
} Record;

/* The start and end lie at the same place in all four. */
#define START(record) (record)->copy.start
#define END(record) (record)->copy.end

/* Set by the exit handler that CUDA registers when it starts. */
extern _Atomic bool is_taken_down;
/* The domain of the callback that this thread is in, or -1 for one about buffers. */
extern _Thread_local int callback_domain;

/* Whether the variable STAND_IN asks for a quirk. */
bool has_quirk(const char *name);
uint64_t now(void);
void sleep_until(uint64_t time);
void call_back(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data);
bool is_subscribed(void);
bool is_enabled(CUpti_ActivityKind kind);
void add_record(const Record *record);
/* The records of that context which have not ended never will. */
void abandon_records(uint32_t context);

#pragma GCC visibility pop
