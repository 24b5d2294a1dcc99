/* For an adapter that exports none of the names that it intercepts. The runtime loads it on demand,
 * and points the other objects' relocations at the replacements in `scorep_hooks`.
 *
 * The real functions are called from C, since exceptions and cancellation unwind through the caller. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "machine.h"

/* An integer or a pointer. */
typedef uintptr_t word;

/* Hook in runtime/hooks/src/lib.rs. */
struct hook {
    const char *symbol;
    void (*replacement)(void);
    uint32_t region;
};

#define HOOK(NAME) {#NAME, (void (*)(void))hook_##NAME, 0}

/* Defines real_NAME. Only a jump slot is sure to hold the function itself: its address may be a stub
 * of the executable's, which would lead back to us. The runtime reads the slot too. */
#define REAL(NAME)                                                                  \
    __asm__(".weak " #NAME "\n" FUNCTION(real_##NAME, JUMP_THROUGH_SLOT(NAME)));    \
    __attribute__((visibility("hidden"))) word real_##NAME(word, ...);

/* A program that has loaded a library asks for its symbols next, so this looks for new objects.
 * The real dlsym goes by its return address, and is therefore reached by a jump. */
__asm__(FUNCTION(hook_dlsym, CALL_KEEPING_TWO(scorep_hooks_refresh) JUMP_THROUGH_SLOT(dlsym)));
__attribute__((visibility("hidden"))) void hook_dlsym(void);
static struct hook row_dlsym = HOOK(dlsym);

#define ROW_ADDRESS(NAME, ...) (struct hook *)&row_##NAME,
#define EXPORT_HOOKS(FUNCTIONS) struct hook *const scorep_hooks[] = {FUNCTIONS(ROW_ADDRESS) &row_dlsym, NULL};
