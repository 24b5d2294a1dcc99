#include "choice.h"

#include <sys/auxv.h>

#include "paradigms.h"
#include "text.h"

#define ADAPTER(NAME) "libscorep_adapter_" #NAME "_event.so"
#define MEASUREMENT "libscorep_measurement.so"

/* Programs that start others, and tools that would pass for a parallel program. */
static const char AUXILIARY[] =
    "sh bash dash zsh ksh* mksh csh tcsh fish busybox coreutils env nice nohup setsid setarch "
    "stdbuf time timeout taskset numactl chrt ionice prlimit xargs make gmake flock hwloc-* "
    "likwid-* strace ltrace gdb perf ssh mpirun* mpiexec* orterun orted prterun prte prted hydra_* "
    "pmi_proxy srun aprun jsrun ompi_info orte-* mpichversion nvidia-smi sort xz zstd git cmake "
    "valgrind* scorep scorep-* otf2-* cube_*";
static const char SYSTEM_DIRECTORIES[] = "/bin/* /sbin/* /usr/bin/* /usr/sbin/* /usr/libexec/*";

/* The rows are those of crates/paradigm. An adapter is loaded only where its paradigm is, so that no
 * program gains an `MPI_Init`. */
#define ROW(NAME, ...) {#NAME, ADAPTER(NAME), __VA_ARGS__},
static const struct paradigm {
    /* In SCOREP_RUN_WITH and SCOREP_RUN_WITHOUT. */
    const char *name;
    const char *adapter;
    /* Any of these reveals it. The last two are looked for in the executable. */
    const char *libraries, *symbol, *sections;
} PARADIGMS[] = {IF_EVIDENT(ROW)};

#define INDEX(NAME, ...) INDEX_##NAME,
enum { IF_EVIDENT(INDEX) COUNT, MPI = INDEX_mpi, OPENMP = INDEX_openmp };

#define LIBRARY(NAME) ADAPTER(NAME),
static const char *const EVERYWHERE[] = {ALWAYS(LIBRARY) MEASUREMENT};
_Static_assert(COUNT + sizeof EVERYWHERE / sizeof *EVERYWHERE <= MOST_LIBRARIES, "too many");

static bool is_listed(const struct process *process, const char *list, const struct paradigm *row)
{
    enum { LOWER_CASE = 'a' - 'A' };
    for (const char *names = variable(process, list); names && *names; names++) {
        size_t same = 0;
        while (row->name[same] && (names[same] | LOWER_CASE) == row->name[same]) same++;
        if (!row->name[same]) return true;
    }
    return false;
}

static bool is_evident(const struct paradigm *row)
{
    return library(row->libraries) || (row->symbol && executable_mentions(row->symbol)) ||
           (row->sections && executable_has_section(row->sections));
}

/* The number of ranks as the launcher gives it, or null without one. */
static const char *job_size(const struct process *process)
{
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *size = NULL;
    for (size_t index = 0; !size && index < sizeof NAMES / sizeof *NAMES; index++)
        size = variable(process, NAMES[index]);
    return size;
}

/* As Python does for mpi4py. Code that names MPI without linking it tests whether it is there. */
static bool may_load_mpi(const struct process *process)
{
    return job_size(process) &&
           (executable_mentions("dlopen") || library("libpython* libjulia* libR.*")) &&
           !anything_mentions("MPI_Init");
}

static bool has_name(const struct process *process, const char *name)
{
    const char *started_as = (const char *)getauxval(AT_EXECFN);
    return equal(file_name(process->executable), file_name(name)) ||
           (started_as && equal(file_name(started_as), file_name(name)));
}

/* For a process that the user has not named. `evident` has a bit for each paradigm. */
static bool is_worth_measuring(const struct process *process, unsigned evident)
{
    const char *size = job_size(process);
    if (evident & 1 << MPI || library(MEASUREMENT)) return true;
    /* Each rank would make an experiment of its own. */
    if (size && !equal(size, "1")) return false;
    /* Many of the system's tools have threads. */
    if (matches(process->executable, SYSTEM_DIRECTORIES)) return evident & ~(1 << OPENMP);
    /* Sampling finds something to record in any program. */
    if (is_on(process, "SCOREP_ENABLE_UNWINDING")) return true;
    return evident || executable_mentions("pthread_create") || executable_mentions("_ZNSt6thread") ||
           executable_mentions("_ZNSt3__16thread") || executable_has_section(".scorep_user");
}

static bool measures_itself(const struct process *process)
{
    return executable_mentions(MEASUREMENT) || behind(variable(process, "LD_PRELOAD"), MEASUREMENT) ||
           /* An instrumented library has made the experiment already. */
           (library(MEASUREMENT) && was_overtaken());
}

static const char *named_program(const struct process *process)
{
    const char *name = variable(process, "SCOREP_RUN_PROGRAM");
    return name && *name ? name : NULL;
}

/* A child may run the same file, as Python's workers do. */
static bool is_the_command(const struct process *process)
{
    return is_first(process) && is_executable_file(variable(process, "SCOREP_RUN_COMMAND"));
}

bool leaves_choice_to_us(const struct process *process)
{
    const char *size = job_size(process);
    return is_first(process) && !named_program(process) && (!size || equal(size, "1")) &&
           is_same_file((const char *)getauxval(AT_EXECFN), variable(process, "SCOREP_RUN_COMMAND")) &&
           !measures_itself(process);
}

int choose(const struct process *process, const char **names)
{
    const char *only = named_program(process);
    if (only ? !has_name(process, only) : matches(file_name(process->executable), AUXILIARY)) return 0;
    if (measures_itself(process)) return 0;

    unsigned evident = 0, wanted = may_load_mpi(process) << MPI;
    for (int index = 0; index < COUNT; index++) {
        evident |= is_evident(&PARADIGMS[index]) << index;
        wanted |= evident | is_listed(process, "SCOREP_RUN_WITH", &PARADIGMS[index]) << index;
    }
    bool is_measured = only || is_the_command(process) || is_worth_measuring(process, evident);
    /* The MPI adapter alone starts nothing before the first MPI call. */
    if (!is_measured) wanted &= 1 << MPI;

    int count = 0;
    for (int index = 0; index < COUNT; index++)
        if (wanted >> index & 1 && !is_listed(process, "SCOREP_RUN_WITHOUT", &PARADIGMS[index]))
            names[count++] = PARADIGMS[index].adapter;
    if (is_measured)
        for (size_t index = 0; index < sizeof EVERYWHERE / sizeof *EVERYWHERE; index++)
            names[count++] = EVERYWHERE[index];
    else if (count)
        names[count++] = MEASUREMENT;
    return count;
}
