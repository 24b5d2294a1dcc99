// A handler is a child of what it interrupts, wherever its stack lies.
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     work visits=1
//@       interrupted visits=400
//@         on_signal visits=400
//@           leaf visits=400
//@         leaf visits=400
//@ case: same-stack
//@ arguments: same
//@ case: below
//@ arguments: below
//@ case: above
//@ arguments: above
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "../keep.h"

enum { STACK_SIZE = 1 << 16 };

KEEP void leaf(void) { effects++; }
KEEP void on_signal(int signal) { leaf(); }

KEEP void interrupted(void) {
    raise(SIGUSR1);
    leaf();
}

KEEP void work(void) { for (int i = 0; i < 400; i++) interrupted(); }

int main(int argc, char **argv) {
    static char below[STACK_SIZE];
    char above[STACK_SIZE];
    stack_t stack = {.ss_sp = strcmp(argv[1], "above") ? below : above, .ss_size = STACK_SIZE};
    struct sigaction action = {.sa_handler = on_signal};
    if (strcmp(argv[1], "same")) action.sa_flags = SA_ONSTACK;
    if (sigaltstack(&stack, NULL) || sigaction(SIGUSR1, &action, NULL)) return 1;
    work();
    printf("%d\n", effects);
}
