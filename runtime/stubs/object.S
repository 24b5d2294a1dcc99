/* The part of the runtime that every instrumented executable and library holds a copy of.
 *
 * Probes call the hidden stubs here, which are within reach of a direct call and need no PLT.
 * A stub does nothing until the constructor has had its hook set: ifunc resolvers are
 * instrumented too, and run before relocations and thread-local storage are ready. */

/* One group, so that a link that names this file twice keeps one copy. */
.macro section name, flags, type
	.section \name, "\flags\()G", \type, scorep_object, comdat
.endm

/* Weak, so that a program's own definition wins. */
.macro function name
	.weak \name
	.hidden \name
	.type \name, @function
\name:
	.cfi_startproc
.endm

.macro end_function name
	.cfi_endproc
	.size \name, . - \name
.endm

	section .text.scorep, ax, @progbits
.Lstubs_start:
/* From the architecture's directory. */
#include "stubs.S"
.Lstubs_end:

/* The lowest priority: before all of the object's constructors, and after all its destructors. */
	section .init_array.00000, aw, @init_array
	.p2align 3
	.quad .Lregister
	section .fini_array.00000, aw, @fini_array
	.p2align 3
	.quad .Lunregister

/* The linker defines these for the sections that the object has. */
.irp bound, __start_xray_instr_map, __stop_xray_instr_map, __start_scorep_filters, __stop_scorep_filters
	.weak \bound
	.hidden \bound
.endr

/* Descriptor in runtime/probes/src/registration.rs. */
	section .data.scorep, aw, @progbits
	.p2align 6
.Ldescriptor:
	.quad 2
.Lentry_hook:
	.quad 0
.Lreturn_hook:
	.quad 0
.Lportable_entry_hook:
	.quad 0
.Lportable_return_hook:
	.quad 0
.Ljump_hook:
	.quad 0
	.quad .Lentry_hook_stub, .Lreturn_hook_stub
	.quad .Lstubs_start, .Lstubs_end
	.quad __start_xray_instr_map, __stop_xray_instr_map
	.quad __start_scorep_filters, __stop_scorep_filters
.Lcontext_hook:
	.quad 0

	.section .note.GNU-stack, "", @progbits
