// A descriptor's number says nothing of its file once it is closed, or in the child of a vfork.
//@ env: SCOREP_IO_POSIX=true
//@ flags: -w
//@ compilers: gcc
//@ tree:
//@   main
//@     after_child
//@       write visits=1 io_bytes_written=3 parameters=file:pipe
//@       read visits=1 io_bytes_read=3 parameters=file:pipe
//@     after_closing
//@       close parameters=file:STDIN_FILENO
//@       write visits=1 io_bytes_written=3 parameters=file:pipe
//@       read visits=1 io_bytes_read=3 parameters=file:pipe
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../keep.h"

static int ends[2];
static char text[3];

KEEP void after_child(void) {
    if (vfork() == 0) _exit(write(open("/dev/null", O_WRONLY), "child", 5));
    wait(NULL);
    pipe(ends);
    write(ends[1], "abc", 3);
    read(ends[0], text, 3);
}

KEEP void after_closing(void) {
    close(0);
    pipe(ends);
    write(ends[1], "abc", 3);
    read(ends[0], text, 3);
}

int main(void) {
    after_child();
    after_closing();
    return ends[0];
}
