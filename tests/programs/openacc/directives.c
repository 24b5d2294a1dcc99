// GCC's OpenACC, which falls back to the host.
//@ compilers: gcc
//@ levels: O0 O2
//@ flags: -fopenacc -foffload=disable
//@ case: detected
//@ env: SCOREP_OPENACC_ENABLE=yes
//@ tree:
//@   main visits=1
//@     acc_init visits=1 paradigm=openacc
//@     acc_data_enter@directives.c:${enter} visits=1 file=directives.c line=${enter}
//@     scale visits=3
//@       acc_compute@directives.c:${compute} visits=3
//@         twice visits=24
//@     acc_update@directives.c:${update} visits=1
//@     acc_data_exit@directives.c:${exit} visits=1
//@ trace: PARADIGM .*OPENACC, Name: "OpenACC"
//@ case: by-default
//@ tree:
//@   main visits=1
//@     scale visits=3
//@       twice visits=24
//@ case: noopenacc
//@ scorep-flags: --noopenacc
//@ env: SCOREP_OPENACC_ENABLE=yes
//@ tree:
//@   main visits=1
//@     scale visits=3
//@       twice visits=24
#include <stdio.h>

#include "../keep.h"

static int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};

#pragma acc routine seq
__attribute__((noipa)) int twice(int value) { return 2 * value; }

KEEP void scale(int *values) {
#pragma acc parallel loop copy(values[0 : 8]) async(1) // <- compute
    for (int i = 0; i < 8; i++) values[i] = twice(values[i]);
}

int main(void) {
#pragma acc enter data copyin(table) // <- enter
    for (int i = 0; i < 3; i++) scale(table);
#pragma acc update self(table) // <- update
#pragma acc exit data delete (table) // <- exit
    printf("%d\n", table[7]);
}
