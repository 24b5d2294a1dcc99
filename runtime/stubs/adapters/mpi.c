/* The names by which the MPI adapter is found. Only MPI programs link this library. */

#define _GNU_SOURCE
#include <dlfcn.h>

#include "machine.h"

/* Tells the core that the experiment directory must wait for MPI_Init. */
const char scorep_mpi_is_linked = 1;

/* RTLD_NEXT counts from the caller's library, so the call must stay in this one. */
__attribute__((used)) static void *find_next(const char *name)
{
    void *volatile next = dlsym(RTLD_NEXT, name);
    return next;
}

__asm__(FUNCTION(enter_adapter, CALL_WITH_ARRAY(scorep_mpi_call, find_next)));

#define SYMBOL(NUMBER, NAME) __asm__(EXPORTED(NAME, JUMP_WITH_NUMBER(enter_adapter, NUMBER)));

/* runtime/bundle/build.rs writes this from the table in runtime/mpi-table. */
#include "mpi_symbols.h"
