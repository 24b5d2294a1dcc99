# Makes an instrumented object need a symbol of scorep's start-up object. Without it, a link that
# forgot scorep would take the C library's empty hooks, and the program would record nothing.
# The flag R saves the section from --gc-sections.
.if .gasversion. >= 23600
	.pushsection .rodata.scorep, "aR", @progbits
.else
	.pushsection .rodata.scorep, "a", @progbits
.endif
	.hidden put_scorep_before_the_link_command
	.long put_scorep_before_the_link_command - .
	.popsection
