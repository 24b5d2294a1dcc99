/* ../adapters/machine.h on x86-64. The tag travels in %r11. */
#pragma once

#define CALLER_STACK __builtin_dwarf_cfa()
#define CALL_TARGET ""

#define PUSH(REGISTERS) ".irp register, " REGISTERS "\n pushq %\\register\n .cfi_adjust_cfa_offset 8\n.endr\n"
#define POP(REGISTERS) ".irp register, " REGISTERS "\n popq %\\register\n .cfi_adjust_cfa_offset -8\n.endr\n"

#define JUMP_THROUGH_SLOT(F) "jmp " #F "@PLT\n"
#define CALL_KEEPING_TWO(F) PUSH("rdi, rsi, rax") "call " #F "@PLT\n" POP("rax, rsi, rdi")
#define JUMP_WITH_NUMBER(F, N) "movl $" #N ", %r11d\n jmp " #F "\n"
#define JUMP_WITH_ADDRESS(F, A) "leaq " #A "(%rip), %r11\n jmp " #F "\n"

/* Six come in registers, and seven on the stack. */
#define CALL_WITH_ARRAY(F, A)                                       \
    ".rept 7\n pushq 56(%rsp)\n .cfi_adjust_cfa_offset 8\n.endr\n"  \
    PUSH("r9, r8, rcx, rdx, rsi, rdi")                              \
    "movl %r11d, %edi\n"                                            \
    "movq %rsp, %rsi\n"                                             \
    "movq 104(%rsp), %rdx\n"                                        \
    "leaq " #A "(%rip), %rcx\n"                                     \
    "call *" #F "@GOTPCREL(%rip)\n"                                 \
    "addq $104, %rsp\n"                                             \
    ".cfi_adjust_cfa_offset -104\n"                                 \
    "ret\n"

#define JUMP_TO_RESULT_OF(F)                \
    PUSH("rax, rdi, rsi, rdx, rcx, r8, r9") \
    "movq %r11, %rdi\n"                     \
    "movq 56(%rsp), %rdx\n"                 \
    "call " #F "\n"                         \
    "movq %rax, %r11\n"                     \
    POP("r9, r8, rcx, rdx, rsi, rdi, rax")  \
    "jmp *%r11\n"
