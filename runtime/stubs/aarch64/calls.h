/* ../adapters/machine.h on AArch64. The tag travels in x9, which no linker's veneer changes. */
#pragma once

#ifdef __clang__
/* Its __builtin_dwarf_cfa gives the frame pointer. */
#define CALLER_STACK __builtin_sponentry()
#else
#define CALLER_STACK __builtin_dwarf_cfa()
#endif

/* `bti c`, for assemblers that lack the name. Some compilers mark every library as having it. */
#define CALL_TARGET "hint 34\n"

#define OPEN_FRAME(SIZE)                    \
    "stp x29, x30, [sp, -" #SIZE "]!\n"     \
    ".cfi_def_cfa_offset " #SIZE "\n"       \
    ".cfi_offset x29, -" #SIZE "\n"         \
    ".cfi_offset x30, 8 - " #SIZE "\n"      \
    "mov x29, sp\n"
#define CLOSE_FRAME(SIZE) \
    "ldp x29, x30, [sp], " #SIZE "\n .cfi_restore x29\n .cfi_restore x30\n .cfi_def_cfa_offset 0\n"
/* Applies `stp` or `ldp` to the argument registers. */
#define ARGUMENTS(MOVE) \
    #MOVE " x0, x1, [sp, 16]\n" #MOVE " x2, x3, [sp, 32]\n" #MOVE " x4, x5, [sp, 48]\n" #MOVE " x6, x7, [sp, 64]\n"
#define ADDRESS(REGISTER, A) "adrp " REGISTER ", " A "\n add " REGISTER ", " REGISTER ", :lo12:" A "\n"

#define JUMP_THROUGH_SLOT(F) "b " #F "\n"
#define CALL_KEEPING_TWO(F) OPEN_FRAME(32) "stp x0, x1, [sp, 16]\n bl " #F "\n ldp x0, x1, [sp, 16]\n" CLOSE_FRAME(32)
#define JUMP_WITH_NUMBER(F, N) "mov x9, " #N "\n b " #F "\n"
#define JUMP_WITH_ADDRESS(F, A) ADDRESS("x9", #A) "b " #F "\n"

/* Eight come in registers, and five on the stack. */
#define CALL_WITH_ARRAY(F, A)                           \
    OPEN_FRAME(128) ARGUMENTS(stp)                      \
    "ldp x0, x1, [sp, 128]\n stp x0, x1, [sp, 80]\n"    \
    "ldp x0, x1, [sp, 144]\n stp x0, x1, [sp, 96]\n"    \
    "ldr x0, [sp, 160]\n str x0, [sp, 112]\n"           \
    "mov x0, x9\n"                                      \
    "add x1, sp, 16\n"                                  \
    "mov x2, x30\n"                                     \
    ADDRESS("x3", #A)                                   \
    "bl " #F "\n"                                       \
    CLOSE_FRAME(128)                                    \
    "ret\n"

#define JUMP_TO_RESULT_OF(F)        \
    OPEN_FRAME(80) ARGUMENTS(stp)   \
    "mov x0, x9\n"                  \
    "mov x2, x30\n"                 \
    "bl " #F "\n"                   \
    "mov x16, x0\n"                 \
    ARGUMENTS(ldp) CLOSE_FRAME(80)  \
    "br x16\n"
