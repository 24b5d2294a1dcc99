/* libscorep_run.so, which scorep-run preloads into its command and all that this starts.
 *
 * It exports nothing, and its constructor runs before all others. If the process is to be measured,
 * it starts over with the adapters preloaded. It then takes them out of the environment again, so
 * that each child is judged on its own. The C library is not initialised at that point. */

#define _GNU_SOURCE
#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "choice.h"
#include "text.h"

static const char PRELOAD[] = "LD_PRELOAD";
/* Ends what we have put before the variable's value. The loader skips empty entries. */
static const char END_OF_OURS[] = ": : :";

/* In place, since some runtimes find the auxiliary vector by the end of the environment. */
static bool take_ours_out(char *value)
{
    const char *original = behind(value, END_OF_OURS);
    if (!original) return false;
    char *end = value + length(value);
    for (char *rest = put(value, original); rest < end; rest++) *rest = 0;
    return true;
}

static void give_up(const struct process *process, const char *cause)
{
    char line[PATH_MAX + 256];
    char *end = put(put(line, "scorep-run: warning: '"), process->executable);
    end = put(put(put(end, "' is not measured\n  cause: "), cause), "\n");
    syscall(SYS_write, 2, line, end - line);
}

/* Said at the start, since nothing of ours is left at a script's end to see that it had no result. */
static void explain_choice(const struct process *process)
{
    static const char NOTE[] =
        "scorep-run: the command is a script or a starter, so only the parallel programs that it "
        "starts are measured\n  help: to measure a serial one, name it with --program\n";
    if (!is_on(process, "SCOREP_QUIET") && leaves_choice_to_us(process))
        syscall(SYS_write, 2, NOTE, sizeof NOTE - 1);
}

/* A new entry for the environment. `first` may be null. */
static char *with_libraries(const char *original, const char *first, const char **names, int count)
{
    const char *own = own_path();
    size_t size = sizeof PRELOAD + (size_t)(count + 2) * (PATH_MAX + NAME_MAX) + length(original);
    char *entry = (char *)syscall(SYS_mmap, NULL, size, (long)(PROT_READ | PROT_WRITE),
                                  (long)(MAP_PRIVATE | MAP_ANONYMOUS), -1L, 0L);
    if (entry == MAP_FAILED) return NULL;
    char *end = put(put(put(entry, PRELOAD), "="), first ? first : "");
    for (int index = 0; index < count; index++)
        end = put(put_until(put(end, ":"), own, file_name(own)), names[index]);
    put(put(end, END_OF_OURS), original);
    return entry;
}

/* The path that keeps the process's name. For a script, the kernel was given the script's. */
static const char *path_to_start(const struct process *process, char **arguments)
{
    const char *given = (const char *)getauxval(AT_EXECFN);
    if (is_executable_file(given)) return given;
    if (is_executable_file(arguments[0])) return arguments[0];
    return is_executable_file(process->executable) ? process->executable : "/proc/self/exe";
}

static void judge(char **arguments, char **environment)
{
    struct process process;
    char **entry = entry_of(environment, PRELOAD);
    if (!entry || take_ours_out(*entry + sizeof PRELOAD) || !describe(&process, environment)) return;

    const char *names[MOST_LIBRARIES];
    int count = choose(&process, names);
    if (!count) explain_choice(&process);
    /* AddressSanitizer ends a program in which any library comes before it, even this one. */
    const char *sanitizer = library("libasan.* libclang_rt.asan*");
    if (!count && !sanitizer) return;
    if (!getauxval(AT_BASE)) return give_up(&process, "it is the dynamic loader, run as a command");
    if (library("vgpreload_*")) return give_up(&process, "it runs under Valgrind");

    char *original = *entry;
    char *extended = with_libraries(original + sizeof PRELOAD, sanitizer, names, count);
    if (extended) {
        *entry = extended;
        syscall(SYS_execve, path_to_start(&process, arguments), arguments, environment);
        *entry = original;
    }
    give_up(&process, "the system refused to start it again with the adapters");
}

__attribute__((constructor)) static void start(int count, char **arguments, char **environment)
{
    (void)count;
    int saved_errno = errno;
    judge(arguments, environment);
    errno = saved_errno;
}
