/* The functions that SCOREP_IO_POSIX records. */

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "hooks.h"

/* Action, Subject, Count, Function and Call in runtime/io/src/. */
enum action {
    OPEN, OPEN_AT, CREATE, TEMPORARY, OPEN_STREAM, ADOPT, REOPEN, DUPLICATE, CLOSE, CLOSE_RANGE, CLOSE_FROM,
    READ, WRITE, FLUSH, SEEK, DELETE, DELETE_AT, OTHER
};
enum subject { STREAM_0, STREAM_1, STREAM_2, STREAM_3, STREAM_4, IN, OUT, FD, DIRECTORY, NO_FD, NO_STREAM };
enum count { NONE, BUFFER, VECTOR, LENGTH, INT, ITEMS, CHECKED_ITEMS, CHARACTER, TEXT, LINE, STRING, SCANNED };

struct function {
    struct hook hook;
    enum action action;
    enum subject subject;
    enum count count;
};

struct call {
    struct function *function;
    word arguments[6];
    word result;
    word scanned;
    word notes[8];
};

_Bool scorep_io_enter(struct call *call, struct call_site site);
void scorep_io_leave(struct call *call);

#define AND_64(X, NAME, ...) X(NAME, __VA_ARGS__) X(NAME##64, __VA_ARGS__)
#define AND_UNLOCKED(X, NAME, ...) X(NAME, __VA_ARGS__) X(NAME##_unlocked, __VA_ARGS__)

/* Each takes at most six integers or pointers. */
#define PLAIN(X)                                             \
    AND_64(X, open, OPEN, NO_FD, NONE)                       \
    X(__open_2, OPEN, NO_FD, NONE)                           \
    X(__open64_2, OPEN, NO_FD, NONE)                         \
    AND_64(X, openat, OPEN_AT, NO_FD, NONE)                  \
    X(__openat_2, OPEN_AT, NO_FD, NONE)                      \
    X(__openat64_2, OPEN_AT, NO_FD, NONE)                    \
    AND_64(X, creat, CREATE, NO_FD, NONE)                    \
    AND_64(X, mkstemp, TEMPORARY, NO_FD, NONE)               \
    AND_64(X, mkostemp, TEMPORARY, NO_FD, NONE)              \
    X(dup, DUPLICATE, FD, NONE)                              \
    X(dup2, DUPLICATE, FD, NONE)                             \
    X(dup3, DUPLICATE, FD, NONE)                             \
    X(close, CLOSE, FD, NONE)                                \
    X(closedir, CLOSE, DIRECTORY, NONE)                      \
    X(close_range, CLOSE_RANGE, NO_FD, NONE)                 \
    X(closefrom, CLOSE_FROM, NO_FD, NONE)                    \
    X(read, READ, FD, BUFFER)                                \
    X(__read_chk, READ, FD, BUFFER)                          \
    AND_64(X, pread, READ, FD, BUFFER)                       \
    X(__pread_chk, READ, FD, BUFFER)                         \
    X(__pread64_chk, READ, FD, BUFFER)                       \
    X(readv, READ, FD, VECTOR)                               \
    AND_64(X, preadv, READ, FD, VECTOR)                      \
    X(preadv2, READ, FD, VECTOR)                             \
    X(preadv64v2, READ, FD, VECTOR)                          \
    X(write, WRITE, FD, BUFFER)                              \
    AND_64(X, pwrite, WRITE, FD, BUFFER)                     \
    X(writev, WRITE, FD, VECTOR)                             \
    AND_64(X, pwritev, WRITE, FD, VECTOR)                    \
    X(pwritev2, WRITE, FD, VECTOR)                           \
    X(pwritev64v2, WRITE, FD, VECTOR)                        \
    X(vdprintf, WRITE, FD, INT)                              \
    X(__vdprintf_chk, WRITE, FD, INT)                        \
    X(fsync, FLUSH, FD, NONE)                                \
    X(fdatasync, FLUSH, FD, NONE)                            \
    X(syncfs, FLUSH, FD, NONE)                               \
    X(sync, OTHER, NO_FD, NONE)                              \
    AND_64(X, lseek, SEEK, FD, NONE)                         \
    AND_64(X, ftruncate, OTHER, FD, NONE)                    \
    AND_64(X, posix_fallocate, OTHER, FD, NONE)              \
    AND_64(X, lockf, OTHER, FD, NONE)                        \
    X(flock, OTHER, FD, NONE)                                \
    X(unlink, DELETE, NO_FD, NONE)                           \
    X(unlinkat, DELETE_AT, NO_FD, NONE)                      \
    X(remove, DELETE, NO_STREAM, NONE)                       \
    AND_64(X, fopen, OPEN_STREAM, NO_STREAM, NONE)           \
    AND_64(X, tmpfile, TEMPORARY, NO_STREAM, NONE)           \
    X(fdopen, ADOPT, NO_STREAM, NONE)                        \
    AND_64(X, freopen, REOPEN, STREAM_2, NONE)               \
    X(fclose, CLOSE, STREAM_0, NONE)                         \
    X(pclose, CLOSE, STREAM_0, NONE)                         \
    AND_UNLOCKED(X, fread, READ, STREAM_3, ITEMS)            \
    X(__fread_chk, READ, STREAM_4, CHECKED_ITEMS)            \
    X(__fread_unlocked_chk, READ, STREAM_4, CHECKED_ITEMS)   \
    AND_UNLOCKED(X, fgets, READ, STREAM_2, STRING)           \
    X(__fgets_chk, READ, STREAM_3, STRING)                   \
    X(__fgets_unlocked_chk, READ, STREAM_3, STRING)          \
    X(fgetc, READ, STREAM_0, CHARACTER)                      \
    X(getc, READ, STREAM_0, CHARACTER)                       \
    X(_IO_getc, READ, STREAM_0, CHARACTER)                   \
    X(getchar, READ, IN, CHARACTER)                          \
    X(getline, READ, STREAM_2, LENGTH)                       \
    X(getdelim, READ, STREAM_3, LENGTH)                      \
    X(__getdelim, READ, STREAM_3, LENGTH)                    \
    AND_UNLOCKED(X, fwrite, WRITE, STREAM_3, ITEMS)          \
    AND_UNLOCKED(X, fputs, WRITE, STREAM_1, TEXT)            \
    X(puts, WRITE, OUT, LINE)                                \
    X(fputc, WRITE, STREAM_1, CHARACTER)                     \
    X(putc, WRITE, STREAM_1, CHARACTER)                      \
    X(_IO_putc, WRITE, STREAM_1, CHARACTER)                  \
    X(putchar, WRITE, OUT, CHARACTER)                        \
    X(vfprintf, WRITE, STREAM_0, INT)                        \
    X(__vfprintf_chk, WRITE, STREAM_0, INT)                  \
    X(vprintf, WRITE, OUT, INT)                              \
    X(__vprintf_chk, WRITE, OUT, INT)                        \
    AND_UNLOCKED(X, fflush, FLUSH, STREAM_0, NONE)           \
    X(fseek, SEEK, STREAM_0, NONE)                           \
    AND_64(X, fseeko, SEEK, STREAM_0, NONE)                  \
    AND_64(X, fsetpos, OTHER, STREAM_0, NONE)                \
    X(rewind, OTHER, STREAM_0, NONE)                         \
    SCANNERS(X, )                                            \
    SCANNERS(X, __isoc99_)                                   \
    SCANNERS(X, __isoc23_)

#define SCANNERS(X, PREFIX) X(PREFIX##vfscanf, READ, STREAM_0, SCANNED) X(PREFIX##vscanf, READ, IN, SCANNED)

/* Each ends in its twin that takes a va_list after so many arguments. */
#define VARIADIC(X)                                            \
    X(printf, WRITE, OUT, INT, vprintf, 1)                     \
    X(__printf_chk, WRITE, OUT, INT, __vprintf_chk, 2)         \
    X(fprintf, WRITE, STREAM_0, INT, vfprintf, 2)              \
    X(__fprintf_chk, WRITE, STREAM_0, INT, __vfprintf_chk, 3)  \
    X(dprintf, WRITE, FD, INT, vdprintf, 2)                    \
    X(__dprintf_chk, WRITE, FD, INT, __vdprintf_chk, 3)        \
    VARIADIC_SCANNERS(X, )                                     \
    VARIADIC_SCANNERS(X, __isoc99_)                            \
    VARIADIC_SCANNERS(X, __isoc23_)

#define VARIADIC_SCANNERS(X, PREFIX)                               \
    X(PREFIX##fscanf, READ, STREAM_0, SCANNED, PREFIX##vfscanf, 2) \
    X(PREFIX##scanf, READ, IN, SCANNED, PREFIX##vscanf, 1)

typedef word real_function(word, ...);

static word forward(const struct call *call, real_function *real)
{
    const word *with = call->arguments;
    return real(with[0], with[1], with[2], with[3], with[4], with[5]);
}

static void unlock(FILE **stream) { funlockfile(*stream); }

static off_t position(FILE *stream)
{
    int saved_errno = errno;
    off_t found = ftello(stream);
    errno = saved_errno;
    return found;
}

/* Only the stream's position tells how much a format has consumed. */
static word scan(struct call *call, real_function *real)
{
    __attribute__((cleanup(unlock))) FILE *stream =
        call->function->subject == IN ? stdin : (FILE *)call->arguments[0];
    flockfile(stream);
    off_t before = position(stream);
    word result = forward(call, real);
    off_t after = before < 0 ? before : position(stream);
    call->scanned = after > before ? after - before : 0;
    return result;
}

static word intercept(struct call *call, real_function *real, struct call_site site)
{
    if (!scorep_io_enter(call, site))
        return forward(call, real);
    call->result = call->function->count == SCANNED ? scan(call, real) : forward(call, real);
    scorep_io_leave(call);
    return call->result;
}

#define DEFINE_PLAIN(NAME, ACTION, SUBJECT, COUNT)                                      \
    REAL(NAME)                                                                          \
    static word hook_##NAME(word, word, word, word, word, word);                        \
    static struct function row_##NAME = {HOOK(NAME), ACTION, SUBJECT, COUNT};           \
    static word hook_##NAME(word a, word b, word c, word d, word e, word f)             \
    {                                                                                   \
        struct call call = {.function = &row_##NAME, .arguments = {a, b, c, d, e, f}};  \
        return intercept(&call, real_##NAME, CALL_SITE);                                \
    }
PLAIN(DEFINE_PLAIN)

#define PARAMETERS_1 word last
#define PARAMETERS_2 word a, word last
#define PARAMETERS_3 word a, word b, word last
#define ARGUMENTS_1 last
#define ARGUMENTS_2 a, last
#define ARGUMENTS_3 a, b, last

/* Whether it is an array or a large structure, a va_list is passed as its address. */
#define DEFINE_VARIADIC(NAME, ACTION, SUBJECT, COUNT, TWIN, FIXED)                                  \
    REAL(NAME)                                                                                      \
    static word hook_##NAME(PARAMETERS_##FIXED, ...);                                               \
    static struct function row_##NAME = {HOOK(NAME), ACTION, SUBJECT, COUNT};                       \
    static word hook_##NAME(PARAMETERS_##FIXED, ...)                                                \
    {                                                                                               \
        va_list rest;                                                                               \
        va_start(rest, last);                                                                       \
        struct call call = {.function = &row_##NAME, .arguments = {ARGUMENTS_##FIXED, (word)&rest}}; \
        word result = intercept(&call, real_##TWIN, CALL_SITE);                                     \
        va_end(rest);                                                                               \
        return result;                                                                              \
    }
VARIADIC(DEFINE_VARIADIC)

#define FUNCTIONS(X) PLAIN(X) VARIADIC(X)
EXPORT_HOOKS(FUNCTIONS)
