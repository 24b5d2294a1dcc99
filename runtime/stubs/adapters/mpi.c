/* The names by which the MPI adapter is found. Only MPI programs link this library. */

#define _GNU_SOURCE
#include <dlfcn.h>

/* Tells the core that the experiment directory must wait for MPI_Init. */
const char scorep_mpi_is_linked = 1;

/* RTLD_NEXT counts from the caller's library, so the call must stay in this one. */
__attribute__((used)) static void *find_next(const char *name)
{
    void *volatile next = dlsym(RTLD_NEXT, name);
    return next;
}

/* Calls scorep_mpi_call(symbol number, arguments, return address, find_next). The arguments are
   an array of the six in registers and the next seven words of the caller's stack. */
__asm__(".text\n"
        "enter_adapter:\n"
        ".cfi_startproc\n"
        ".rept 7\n"
        "    pushq 56(%rsp)\n"
        "    .cfi_adjust_cfa_offset 8\n"
        ".endr\n"
        ".irp register, r9, r8, rcx, rdx, rsi, rdi\n"
        "    pushq %\\register\n"
        "    .cfi_adjust_cfa_offset 8\n"
        ".endr\n"
        "    movl %r11d, %edi\n"
        "    movq %rsp, %rsi\n"
        "    movq 104(%rsp), %rdx\n"
        "    leaq find_next(%rip), %rcx\n"
        "    call *scorep_mpi_call@GOTPCREL(%rip)\n"
        "    addq $104, %rsp\n"
        "    .cfi_adjust_cfa_offset -104\n"
        "    ret\n"
        ".cfi_endproc\n");

#define SYMBOL(NUMBER, NAME)                                                                    \
    __asm__(".text\n"                                                                           \
            ".globl " #NAME "\n"                                                                \
            ".type " #NAME ", @function\n" #NAME ":\n"                                          \
            "    movl $" #NUMBER ", %r11d\n"                                                    \
            "    jmp enter_adapter\n"                                                           \
            ".size " #NAME ", . - " #NAME "\n");

/* runtime/bundle/build.rs writes this from the table in runtime/mpi-table. */
#include "mpi_symbols.h"
