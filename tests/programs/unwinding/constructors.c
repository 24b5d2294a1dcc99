// Code that runs before and after `main` hangs under the root.
//@ levels: O0 O2
//@ probes: fast portable
//@ status: 5
//@ tree:
//@   first visits=1
//@     say visits=1
//@   before visits=1
//@     say visits=1
//@   main visits=1
//@   at_exit visits=1
//@     say visits=1
//@   after visits=1
//@     say visits=1
#include <stdio.h>
#include <stdlib.h>

#include "../keep.h"

KEEP void say(const char *word) { puts(word); }

__attribute__((constructor(101))) void first(void) { say("first"); }
__attribute__((constructor)) void before(void) { say("before"); }
__attribute__((destructor)) void after(void) { say("after"); }
void at_exit(void) { say("at exit"); }

int main(void) {
    atexit(at_exit);
    return 5;
}
