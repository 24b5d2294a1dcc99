/* Which processes are measured, and with which adapters. docs/scorep-run.md has the rules. */
#pragma once

#include "process.h"

enum { MOST_LIBRARIES = 16 };

/* Fills `names` with the file names of our libraries that the process gets, and counts them. */
__attribute__((visibility("hidden"))) int choose(const struct process *process, const char **names);

/* For a process that is not measured: whether it is the command, as a script or a starter is, and
 * the user has not said which program to measure. In a job of several ranks it never is. */
__attribute__((visibility("hidden"))) bool leaves_choice_to_us(const struct process *process);
