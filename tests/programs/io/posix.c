// Each file is a call path of its own. Bytes are those that the call reports.
//@ env: SCOREP_IO_POSIX=true
//@ flags: -w
//@ tree:
//@   main
//@     ...
//@     writing
//@       open visits=1 parameters=file:${here}/data paradigm=io role=file_io_metadata
//@       write visits=3000 io_bytes_written=12000 parameters=file:${here}/data role=file_io
//@       writev io_bytes_written=5
//@       pwrite io_bytes_written=2
//@       fsync parameters=file:${here}/data
//@       close parameters=file:${here}/data
//@     reading
//@       openat
//@       lseek
//@       dup parameters=file:${here}/data
//@       read visits=2 io_bytes_read=5 parameters=file:${here}/data
//@       close visits=2
//@       unlink parameters=file:${here}/data
//@     reusing
//@       write io_bytes_written=3 parameters=file:pipe
//@       open parameters=file:/dev/zero
//@       dup2 parameters=file:/dev/zero
//@       read io_bytes_read=7 parameters=file:/dev/zero
//@     failing
//@       open visits=2 parameters=none
//@       read visits=1 io_bytes_read=0 parameters=none
//@       writev visits=1 io_bytes_written=0
//@ trace: IO_PARADIGM 1 Identification: "POSIX"
//@ trace: IO_CREATE_HANDLE 0 \d+ .*Access Mode: WRITE_ONLY, Creation Flags: \{CREATE, TRUNCATE\}, Status Flags: \{CLOSE_ON_EXEC\}
//@ trace: IO_OPERATION_BEGIN 0 \d+ .*Mode: READ, Operation Flags: NONE, Bytes Request: 16,
//@ trace: IO_OPERATION_BEGIN 0 \d+ .*Mode: FLUSH
//@ trace: IO_SEEK 0 \d+ .*Offset Request: -5, Whence: FROM_END, Offset Result: 12000
//@ trace: IO_DUPLICATE_HANDLE 0
//@ trace: IO_DELETE_FILE 0 \d+ I/O Paradigm: "POSIX I/O" <1>, File: ".*/data"
//@ trace: IO_PRE_CREATED_HANDLE_STATE .*Access Mode: WRITE_ONLY
//@ case: plain
//@ case: fortified
//@ compilers: gcc
//@ link-flags: -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../keep.h"

static int errors[3];
static volatile size_t wanted = 16;

KEEP void writing(void) {
    int file = open("data", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0640);
    for (int i = 0; i < 3000; i++) write(file, "1234", 4);
    writev(file, (struct iovec[]){{"ab", 2}, {"cde", 3}}, 2);
    pwrite(file, "xy", 2, 0);
    fsync(file);
    close(file);
}

KEEP void reading(void) {
    char buffer[16];
    errno = EDOM;
    int file = openat(AT_FDCWD, "./data", O_RDONLY);
    lseek(file, -5, SEEK_END);
    int copy = dup(file);
    while (read(copy, buffer, wanted) > 0) effects++;
    close(copy);
    close(file);
    unlink("data");
    errors[0] = errno;
}

KEEP void reusing(void) {
    char buffer[7];
    int ends[2];
    pipe(ends);
    write(ends[1], "abc", 3);
    dup2(open("/dev/zero", O_RDONLY), ends[1]);
    read(ends[1], buffer, sizeof buffer);
}

KEEP void failing(void) {
    open("missing", O_RDONLY);
    errors[1] = errno;
    open((char *)8, O_RDONLY);
    writev(1, (struct iovec *)8, 1);
    read(999, errors, 1);
    errors[2] = errno;
}

int main(void) {
    char here[4096];
    fprintf(stderr, "here=%s\n", getcwd(here, sizeof here));
    writing();
    reading();
    reusing();
    failing();
    printf("%d %d %d %d\n", effects, errors[0], errors[1], errors[2]);
}
