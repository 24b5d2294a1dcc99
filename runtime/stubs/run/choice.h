/* Which processes are measured, and with which adapters. docs/scorep-run.md has the rules. */
#pragma once

#include "process.h"

enum { MOST_LIBRARIES = 16 };

/* Fills `names` with the file names of our libraries that the process gets, and counts them. */
__attribute__((visibility("hidden"))) int choose(const struct process *process, const char **names);
