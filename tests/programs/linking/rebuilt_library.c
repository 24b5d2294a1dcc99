// A rebuild replaces a library while the program runs, before any of its events has been read.
//@ probes: fast portable
//@ plugin: parts/first_plugin.c
//@ plugin: parts/other_plugin.c
//@ link-flags: -ldl
//@ tree:
//@   main visits=1
//@     run visits=1 line=none
//@       first_step visits=1 line=none
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    unlink("one.so");
    if (link("libfirst_plugin.so", "one.so")) return 1;
    int (*run)(void) = dlsym(dlopen("./one.so", RTLD_NOW), "run");
    if (unlink("one.so") || link("libother_plugin.so", "one.so")) return 2;
    printf("%d\n", run());
}
