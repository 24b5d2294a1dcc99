/* The code of ../object.S on x86-64. */

.macro stub name, hook
	.p2align 4
.L\hook\()_stub:
	function \name
	cmpq $0, .L\hook(%rip)
	je 1f
	jmp *.L\hook(%rip)
1:	ret
	end_function \name
.endm

/* The linker's --wrap sends the object's calls of NAME here. */
.macro longjmp_wrapper name
	function __wrap_\name
	call .Lbefore_longjmp
	jmp __real_\name@PLT
	end_function __wrap_\name
.endm

/* GCC's entry probes call this name, and other objects refer to it, so that the error of a link
 * without this file gives the remedy. */
	stub put_scorep_before_the_link_command, entry_hook
	stub __return__, return_hook
	stub __cyg_profile_func_enter, portable_entry_hook
	stub __cyg_profile_func_exit, portable_return_hook

/* Here the stack is where a callee of the catching function had it, so a return event closes
 * exactly the frames that the exception skipped. C programs have no such function. */
	.weak __real___cxa_begin_catch
	function __wrap___cxa_begin_catch
	call .Lreturn_hook_stub
	jmp *__real___cxa_begin_catch@GOTPCREL(%rip)
	end_function __wrap___cxa_begin_catch

	longjmp_wrapper longjmp
	longjmp_wrapper _longjmp
	longjmp_wrapper siglongjmp
	longjmp_wrapper __longjmp_chk

.Lbefore_longjmp:
	.cfi_startproc
	cmpq $0, .Ljump_hook(%rip)
	je 1f
	pushq %rdi
	.cfi_adjust_cfa_offset 8
	pushq %rsi
	.cfi_adjust_cfa_offset 8
	call *.Ljump_hook(%rip)
	popq %rsi
	.cfi_adjust_cfa_offset -8
	popq %rdi
	.cfi_adjust_cfa_offset -8
1:	ret
	.cfi_endproc

/* These end in a jump too, since a context may be resumed after a wrapper's frame is gone. */
	function __wrap_makecontext
	movq %rdi, %r10
	xorl %r11d, %r11d
	call .Lbefore_context_call
	jmp __real_makecontext@PLT
	end_function __wrap_makecontext

.macro switch_wrapper name, target
	function __wrap_\name
	movq \target, %r10
	leaq 8(%rsp), %r11
	call .Lbefore_context_call
	jmp __real_\name@PLT
	end_function __wrap_\name
.endm

	switch_wrapper swapcontext, %rsi
	switch_wrapper setcontext, %rdi

/* Passes %r10 and %r11 to the hook, and keeps the arguments, of which makecontext has many. */
.Lbefore_context_call:
	.cfi_startproc
	cmpq $0, .Lcontext_hook(%rip)
	je 1f
.irp register, rdi, rsi, rdx, rcx, r8, r9, rax, rax
	pushq %\register
	.cfi_adjust_cfa_offset 8
.endr
	movq %r10, %rdi
	movq %r11, %rsi
	call *.Lcontext_hook(%rip)
.irp register, rax, rax, r9, r8, rcx, rdx, rsi, rdi
	popq %\register
	.cfi_adjust_cfa_offset -8
.endr
1:	ret
	.cfi_endproc

.Lregister:
	endbr64
	leaq .Ldescriptor(%rip), %rdi
	jmp scorep_register_object@PLT

.Lunregister:
	endbr64
	leaq .Ldescriptor(%rip), %rdi
	jmp scorep_unregister_object@PLT
