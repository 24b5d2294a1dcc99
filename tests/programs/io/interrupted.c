// A read is cancelled, another is left by a jump, and children change their descriptors.
//@ env: SCOREP_IO_POSIX=true
//@ env: SCOREP_PTHREAD_ENABLE=no
//@ flags: -w -pthread
//@ compilers: gcc
//@ tree:
//@   main
//@     ...
//@     jumping
//@       read visits=1 io_bytes_read=0
//@         on_alarm
//@           write io_bytes_written=6 parameters=file:STDOUT_FILENO
//@       after
//@     spawning
//@       open
//@       write visits=1 io_bytes_written=3 parameters=file:/dev/null
//@   THREADS
//@     waiting
//@       read visits=1 io_bytes_read=0
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../keep.h"

static int ends[2];
static sigjmp_buf back;

KEEP void *waiting(void *byte) {
    read(ends[0], &byte, 1);
    return NULL;
}

KEEP void on_alarm(int number) {
    write(1, "alarm\n", 6);
    siglongjmp(back, number);
}

KEEP void after(void) { effects++; }

KEEP void jumping(void) {
    char byte;
    signal(SIGALRM, on_alarm);
    if (!sigsetjmp(back, 1)) {
        alarm(1);
        read(ends[0], &byte, 1);
    }
    after();
}

KEEP void spawning(void) {
    int sink = open("/dev/null", O_WRONLY);
    if (vfork() == 0) {
        dup2(ends[1], sink);
        execlp("true", "true", NULL);
    }
    if (fork() == 0) _exit(write(sink, "child", 5));
    while (wait(NULL) > 0) effects++;
    write(sink, "abc", 3);
}

int main(void) {
    pthread_t thread;
    void *result;
    pipe(ends);
    pthread_create(&thread, NULL, waiting, NULL);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    jumping();
    spawning();
    printf("%d %d\n", result == PTHREAD_CANCELED, effects);
}
