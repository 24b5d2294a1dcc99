// Children are not measured, and leave the parent's experiment alone.
//@ compilers: gcc
//@ env: SCOREP_THROTTLE=off
//@ env: SCOREP_TOTAL_MEMORY=1k
//@ not-stderr: warning|results in (?s:.*)results in
//@ tree:
//@   main visits=1
//@     step visits=2
//@     fork_and_work visits=2
//@     fork_and_exec visits=1
//@     vfork_and_exec visits=1
//@     use_shell visits=1
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../keep.h"

#define REPORT(child) \
    int status; \
    waitpid(child, &status, 0); \
    printf("%d\n", status)

KEEP void step(void) { effects++; }

// The bare system call runs no handler of `pthread_atfork`.
KEEP void fork_and_work(int bare) {
    pid_t child = bare ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
    if (child == 0) {
        for (int i = 0; i < 200000; i++) step();
        exit(3);
    }
    REPORT(child);
}

KEEP void fork_and_exec(void) {
    pid_t child = fork();
    if (child == 0) _exit(execlp("echo", "echo", "forked", NULL));
    REPORT(child);
}

KEEP void vfork_and_exec(void) {
    pid_t child = vfork();
    if (child == 0) _exit(execlp("echo", "echo", "vforked", NULL));
    REPORT(child);
}

KEEP void use_shell(void) {
    char line[20];
    printf("%d\n", system("echo system; exit 4"));
    FILE *pipe = popen("echo popen", "r");
    fputs(fgets(line, sizeof line, pipe), stdout);
    printf("%d\n", pclose(pipe));
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    step();
    fork_and_work(0);
    fork_and_work(1);
    fork_and_exec();
    vfork_and_exec();
    use_shell();
    step();
}
