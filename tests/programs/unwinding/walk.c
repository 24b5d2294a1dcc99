// The stack walk gets through a signal, a frame of varying size and one without an unwind table.
//@ compilers: gcc
//@ levels: O1
//@ scorep-flags: --nocompiler --user
//@ sources: parts/no_table.c
//@ env: SCOREP_ENABLE_UNWINDING=true SCOREP_SAMPLING_EVENTS=
//@ tree:
//@   main
//@     varying
//@       without_table
//@         faults
//@           ...
//@ total: handler
//@ total: inside visits=1
#include <scorep/SCOREP_User.h>
#include <setjmp.h>
#include <signal.h>

#include "../keep.h"

static sigjmp_buf done;
static volatile int *volatile nowhere;

void without_table(void (*callee)(void));

KEEP void handler(int signal) {
    SCOREP_USER_REGION_BY_NAME_BEGIN("inside", SCOREP_USER_REGION_TYPE_COMMON);
    SCOREP_USER_REGION_BY_NAME_END("inside");
    siglongjmp(done, signal);
}

// A leaf, whose return address may still be in a register.
KEEP void faults(void) { effects = *nowhere; }

KEEP void varying(int size) {
    volatile char room[size];
    room[0] = 1;
    without_table(faults);
    effects += room[0];
}

int main(void) {
    signal(SIGSEGV, handler);
    if (!sigsetjmp(done, 1)) varying(100 + effects);
}
