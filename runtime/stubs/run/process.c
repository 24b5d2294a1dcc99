#define _GNU_SOURCE
#include "process.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "text.h"

static const char SELF[] = "/proc/self/exe";

/* The executable comes first. */
#define EACH_OBJECT(NAME) for (const struct link_map *NAME = _r_debug.r_map; NAME; NAME = NAME->l_next)

bool describe(struct process *process, char **environment)
{
    process->environment = environment;
    long size = syscall(SYS_readlinkat, AT_FDCWD, SELF, process->executable, PATH_MAX - 1);
    process->executable[size < 0 ? 0 : size] = 0;
    return size > 0;
}

char **entry_of(char **environment, const char *name)
{
    for (; *environment; environment++) {
        const char *rest = after(*environment, name);
        if (rest && *rest == '=') return environment;
    }
    return NULL;
}

const char *variable(const struct process *process, const char *name)
{
    char **entry = entry_of(process->environment, name);
    return entry ? *entry + length(name) + 1 : NULL;
}

bool is_on(const struct process *process, const char *name)
{
    enum { LOWER_CASE = 'a' - 'A' };
    char word[32] = {0}, *end = word;
    for (const char *next = variable(process, name); next && *next && end < word + 31; next++)
        if ((unsigned char)*next > ' ') *end++ = *next | LOWER_CASE;
    const char *digit = word + (*word == '+' || *word == '-');
    bool is_zero = true;
    for (; '0' <= *digit && *digit <= '9'; digit++) is_zero &= *digit == '0';
    return *digit ? matches(word, "true yes on") : !is_zero;
}

bool is_same_file(const char *one, const char *other)
{
    struct stat first, second;
    return one && other && !syscall(SYS_newfstatat, AT_FDCWD, one, &first, 0) &&
           !syscall(SYS_newfstatat, AT_FDCWD, other, &second, 0) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool is_executable_file(const char *path) { return is_same_file(path, SELF); }

bool is_first(const struct process *process)
{
    unsigned long id = 0;
    for (const char *digit = variable(process, "SCOREP_RUN_PROCESS"); digit && *digit; digit++)
        id = 10 * id + (*digit - '0');
    return id == (unsigned long)syscall(SYS_getpid);
}

const char *library(const char *patterns)
{
    EACH_OBJECT(object)
        if (*object->l_name && matches(file_name(object->l_name), patterns)) return object->l_name;
    return NULL;
}

const char *own_path(void)
{
    EACH_OBJECT(object)
        if (object->l_ld == _DYNAMIC) return object->l_name;
    return "";
}

static ElfW(Xword) dynamic_value(const struct link_map *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* Only the last library that asks to be first is. Before glibc 2.34, libpthread asks. */
bool was_overtaken(void)
{
    const struct link_map *first = NULL;
    EACH_OBJECT(object)
        if (dynamic_value(object, DT_FLAGS_1) & DF_1_INITFIRST) first = object;
    return first && first->l_ld != _DYNAMIC;
}

static bool mentions(const struct link_map *object, const char *part)
{
    ElfW(Addr) start = dynamic_value(object, DT_STRTAB);
    /* The loader relocates this entry unless it is read-only. */
    const char *names = (const char *)(start < object->l_addr ? start + object->l_addr : start);
    const char *end = names + dynamic_value(object, DT_STRSZ);
    for (; names < end; names++)
        if (*names == *part && after(names, part)) return true;
    return false;
}

bool executable_mentions(const char *part) { return mentions(_r_debug.r_map, part); }

bool anything_mentions(const char *part)
{
    EACH_OBJECT(object)
        if (mentions(object, part)) return true;
    return false;
}

static bool read_at(long file, void *place, size_t size, size_t offset)
{
    return syscall(SYS_pread64, file, place, size, offset) == (long)size;
}

static bool has_section(long file, const char *patterns)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) names, section;
    if (!read_at(file, &header, sizeof header, 0) ||
        !read_at(file, &names, sizeof names, header.e_shoff + header.e_shstrndx * sizeof names))
        return false;
    for (size_t index = 0; index < header.e_shnum; index++) {
        char name[32];
        if (!read_at(file, &section, sizeof section, header.e_shoff + index * sizeof section))
            return false;
        long size = syscall(SYS_pread64, file, name, sizeof name - 1, names.sh_offset + section.sh_name);
        name[size < 0 ? 0 : size] = 0;
        if (matches(name, patterns)) return true;
    }
    return false;
}

bool executable_has_section(const char *patterns)
{
    long file = syscall(SYS_openat, AT_FDCWD, SELF, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    bool is_found = has_section(file, patterns);
    syscall(SYS_close, file);
    return is_found;
}
