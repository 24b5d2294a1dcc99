/* link-check.s for Clang, whose probes need no symbol at all. */
#pragma clang system_header
#if !defined __ASSEMBLER__ && __has_extension(gnu_asm)
__asm__(
#if __clang_major__ >= 13
    ".pushsection .rodata.scorep, \"aR\", @progbits\n"
#else
    ".pushsection .rodata.scorep, \"a\", @progbits\n"
#endif
    ".hidden put_scorep_before_the_link_command\n"
    ".long put_scorep_before_the_link_command - .\n"
    ".popsection");
#endif
