/* String functions of our own. Those of the C library may be intercepted by a sanitizer or a
 * preloaded tool, whose constructor has not run yet. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline size_t length(const char *text)
{
    size_t count = 0;
    while (text[count]) count++;
    return count;
}

/* What follows `start` in `text`, or null if `text` starts otherwise. */
static inline const char *after(const char *text, const char *start)
{
    for (; *start; start++, text++)
        if (*text != *start) return NULL;
    return text;
}

static inline bool equal(const char *one, const char *other)
{
    const char *rest = after(one, other);
    return rest && !*rest;
}

/* What follows the first `part` in `text`, or null. */
static inline const char *behind(const char *text, const char *part)
{
    for (; *text; text++)
        if (after(text, part)) return after(text, part);
    return NULL;
}

static inline const char *file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/') name = path + 1;
    return name;
}

/* `patterns` are separated by blanks. A final `*` in one stands for any rest. */
static inline bool matches(const char *text, const char *patterns)
{
    while (*patterns) {
        const char *rest = text;
        while (*rest && *rest == *patterns && *rest != ' ') rest++, patterns++;
        if (*patterns == '*' || (!*rest && (*patterns == ' ' || !*patterns))) return true;
        while (*patterns && *patterns++ != ' ') {}
    }
    return false;
}

/* Copies up to `end`, and gives the place behind the copy. */
static inline char *put_until(char *place, const char *text, const char *end)
{
    while (text < end) *place++ = *text++;
    return place;
}

static inline char *put(char *place, const char *text)
{
    return put_until(place, text, text + length(text));
}
