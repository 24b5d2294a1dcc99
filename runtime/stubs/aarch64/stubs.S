/* The code of ../object.S on AArch64. x16 and x17 are free at every call. */

/* `bti c`, for assemblers that lack the name. */
#define CALL_TARGET hint 34

.macro load_hook hook
	adrp x16, .L\hook
	ldr x16, [x16, :lo12:.L\hook]
.endm

.macro stub name, hook
	.p2align 4
.L\hook\()_stub:
	function \name
	CALL_TARGET
	load_hook \hook
	cbz x16, 1f
	br x16
1:	ret
	end_function \name
.endm

/* The linker's --wrap sends the object's calls of NAME here. The hook gets `first`, and either
 * `second` or the caller's stack pointer. All end in a jump, since a context may be resumed after
 * a wrapper's frame is gone; and makecontext has many arguments to keep. */
.macro wrapper name, hook, first, second
	function __wrap_\name
	CALL_TARGET
	load_hook \hook
	cbz x16, 1f
	stp x29, x30, [sp, -80]!
	.cfi_def_cfa_offset 80
	.cfi_offset x29, -80
	.cfi_offset x30, -72
	mov x29, sp
	stp x0, x1, [sp, 16]
	stp x2, x3, [sp, 32]
	stp x4, x5, [sp, 48]
	stp x6, x7, [sp, 64]
	mov x0, \first
.ifb \second
	add x1, sp, 80
.else
	mov x1, \second
.endif
	blr x16
	ldp x0, x1, [sp, 16]
	ldp x2, x3, [sp, 32]
	ldp x4, x5, [sp, 48]
	ldp x6, x7, [sp, 64]
	ldp x29, x30, [sp], 80
	.cfi_restore x29
	.cfi_restore x30
	.cfi_def_cfa_offset 0
1:	b __real_\name
	end_function __wrap_\name
.endm

/* No compiler calls the first. Objects refer to it, so that the error of a link without this file
 * gives the remedy. */
	stub put_scorep_before_the_link_command, entry_hook
	stub __return__, return_hook
	stub __cyg_profile_func_enter, portable_entry_hook
	stub __cyg_profile_func_exit, portable_return_hook

/* C programs have no such function. */
	.weak __real___cxa_begin_catch
	wrapper __cxa_begin_catch, return_hook, x0

.irp name, longjmp, _longjmp, siglongjmp, __longjmp_chk
	wrapper \name, jump_hook, x0
.endr

	wrapper makecontext, context_hook, x0, xzr
	wrapper swapcontext, context_hook, x1
	wrapper setcontext, context_hook, x0

.macro pass_descriptor function
	CALL_TARGET
	adrp x0, .Ldescriptor
	add x0, x0, :lo12:.Ldescriptor
	b \function
.endm

.Lregister:
	pass_descriptor scorep_register_object
.Lunregister:
	pass_descriptor scorep_unregister_object
