// Calls its argument from a frame with a frame pointer and room for variables.
__asm__(".text\n.globl without_table\n.type without_table, @function\nwithout_table:\n"
#ifdef __aarch64__
        "stp x29, x30, [sp, -64]!\n mov x29, sp\n blr x0\n ldp x29, x30, [sp], 64\n ret\n"
#else
        "push %rbp\n mov %rsp, %rbp\n sub $48, %rsp\n call *%rdi\n leave\n ret\n"
#endif
        ".size without_table, . - without_table");
