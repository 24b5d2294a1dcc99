/* What the adapters need of the machine. `calls.h` in the architecture's directory defines:
 *
 * CALLER_STACK             the caller's stack pointer before it called the present function
 * CALL_TARGET              what a function starts with that may be called through a pointer
 * JUMP_THROUGH_SLOT(F)     a jump to F by way of its jump slot
 * CALL_KEEPING_TWO(F)      calls F(), and keeps the first two arguments
 * JUMP_WITH_NUMBER(F, N)   a jump to F, with N as the tag and all arguments as they are
 * JUMP_WITH_ADDRESS(F, A)  the same with the address of A
 * CALL_WITH_ARRAY(F, A)    returns F(tag, array of the first 13 arguments, return address, address of A)
 * JUMP_TO_RESULT_OF(F)     jumps to F(tag, second argument, return address), and keeps all integer
 *                          arguments */
#pragma once

#include "calls.h"

/* The assembly code of a function. */
#define NAMED_FUNCTION(NAME, BODY)                                                  \
    ".pushsection .text\n.p2align 2\n.type " NAME ", @function\n" NAME ":\n"        \
    ".cfi_startproc\n" CALL_TARGET BODY ".cfi_endproc\n"                            \
    ".size " NAME ", . - " NAME "\n.popsection\n"
#define FUNCTION(NAME, BODY) NAMED_FUNCTION(#NAME, BODY)
#define EXPORTED(NAME, BODY) ".globl " #NAME "\n" NAMED_FUNCTION(#NAME, BODY)

/* CallSite in runtime/core/src/functions/origin.rs. */
struct call_site {
    void *stack;
    void *return_address;
};

#define CALL_SITE ((struct call_site){CALLER_STACK, __builtin_return_address(0)})
