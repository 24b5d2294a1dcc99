/* What can be told of a process that is loaded and has run none of its code. */
#pragma once

#include <linux/limits.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

struct process {
    char **environment;
    char executable[PATH_MAX];
};

/* False without /proc. */
bool describe(struct process *process, char **environment);

/* The variable's entry in the environment, and its value. Both are null if it is not set. */
char **entry_of(char **environment, const char *name);
const char *variable(const struct process *process, const char *name);
/* Whether a switch is true, as crates/config reads it. */
bool is_on(const struct process *process, const char *name);

bool is_same_file(const char *one, const char *other);
bool is_executable_file(const char *path);
/* Whether this is the process that scorep-run became, and not a descendant. */
bool is_first(const struct process *process);

/* The path of a loaded library whose file name fits one of the patterns, or null. */
const char *library(const char *patterns);
const char *own_path(void);
/* Whether the loader has run other libraries' constructors before ours. */
bool was_overtaken(void);

/* Whether `part` is in the name of a dynamic symbol or of a needed library. */
bool executable_mentions(const char *part);
bool anything_mentions(const char *part);

bool executable_has_section(const char *patterns);

#pragma GCC visibility pop
