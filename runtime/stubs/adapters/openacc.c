/* The names by which the OpenACC adapter is found. Only OpenACC programs link this library. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

typedef void registrar(int event, void (*callback)(void), int mode);

void scorep_openacc_start(registrar *);
void scorep_openacc_directive(const char *address);
void scorep_nvtx_start(void);
__attribute__((weak)) registrar acc_prof_register;

/* libgomp does not look for acc_register_library in the libraries that a program links. */
__attribute__((constructor)) static void start(void)
{
    scorep_openacc_start(acc_prof_register);
    scorep_nvtx_start();
}

void acc_register_library(registrar *add, registrar *remove, void *lookup)
{
    (void)remove;
    (void)lookup;
    scorep_openacc_start(add);
}

/* Where the line of a directive is found. */
enum place {
    AT_CALL,
    /* The call often has a neighbour's line. */
    AT_OUTLINED_BODY,
    OPENS_DATA,
    /* The call has no line of its own. */
    CLOSES_DATA
};

struct entry_point {
    const char *name;
    enum place place;
    void *_Atomic real;
};

static void *find_real(const char *name)
{
    int error = errno;
    void *real = dlsym(RTLD_NEXT, name);
    /* A plug-in's libgomp is not in the global scope. */
    void *library = real ? NULL : dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        real = dlsym(library, name);
    if (!real) {
        /* The loader would have ended the program in the same way. */
        fprintf(stderr, "scorep: error: no OpenACC runtime defines %s\n", name);
        exit(127);
    }
    errno = error;
    return real;
}

__attribute__((used)) static void *note_call(struct entry_point *entry, const char *second_argument,
                                             const char *return_address)
{
    enum { MAX_NESTING = 32 };
    static _Thread_local const char *open_data[MAX_NESTING];
    static _Thread_local unsigned nesting;

    const char *address = entry->place == AT_OUTLINED_BODY ? second_argument : return_address - 1;
    if (entry->place == OPENS_DATA && nesting++ < MAX_NESTING)
        open_data[nesting - 1] = address;
    if (entry->place == CLOSES_DATA && nesting > 0 && --nesting < MAX_NESTING)
        address = open_data[nesting];
    scorep_openacc_directive(address);
    if (!entry->real)
        entry->real = find_real(entry->name);
    return entry->real;
}

/* The functions are variadic, and take only integers and pointers. */
__asm__(FUNCTION(forward, JUMP_TO_RESULT_OF(note_call)));

#define DIRECTIVE(NAME, PLACE)                                                                  \
    __attribute__((used)) static struct entry_point entry_##NAME = {#NAME, PLACE, NULL};        \
    __asm__(EXPORTED(NAME, JUMP_WITH_ADDRESS(forward, entry_##NAME)));

DIRECTIVE(GOACC_parallel_keyed, AT_OUTLINED_BODY)
DIRECTIVE(GOACC_data_start, OPENS_DATA)
DIRECTIVE(GOACC_data_end, CLOSES_DATA)
DIRECTIVE(GOACC_enter_data, AT_CALL)
DIRECTIVE(GOACC_exit_data, AT_CALL)
DIRECTIVE(GOACC_enter_exit_data, AT_CALL)
DIRECTIVE(GOACC_declare, AT_CALL)
DIRECTIVE(GOACC_update, AT_CALL)
DIRECTIVE(GOACC_wait, AT_CALL)
