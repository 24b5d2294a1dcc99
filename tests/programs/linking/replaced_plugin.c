// A plug-in is unloaded, and another takes its addresses and then also its path.
//@ probes: fast portable
//@ plugin: parts/first_plugin.c
//@ plugin: parts/other_plugin.c
//@ link-flags: -ldl
//@ tree:
//@   main visits=1
//@     use visits=4
//@       run visits=2 file=first_plugin.c
//@         first_step visits=2 file=first_plugin.c line=${first_step}
//@       run visits=2 file=other_plugin.c
//@         other_step visits=2 file=other_plugin.c line=${other_step}
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../keep.h"

KEEP void use(const char *path) {
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin) exit(1);
    int (*run)(void) = dlsym(plugin, "run");
    printf("%d\n", run());
    dlclose(plugin);
    if (dlopen(path, RTLD_NOW | RTLD_NOLOAD)) exit(2);
}

#define use_under_one_name(file) \
    if (link(file, "one.so") || (use("./one.so"), unlink("one.so"))) return 3

int main(void) {
    use("./libfirst_plugin.so");
    use("./libother_plugin.so");
    use_under_one_name("libfirst_plugin.so");
    use_under_one_name("libother_plugin.so");
}
