// A region has its file and line, with or without -g. Without debug information it keeps its name.
//@ tree:
//@   main visits=1 file=names/lines.c line=${main}
//@     größe visits=1 mangled=größe file=names/lines.c line=${size}
//@       twice visits=1 file=twice.h line=1
//@ case: default
//@ levels: O0 O2
//@ probes: fast portable
//@ case: dwarf-4
//@ flags: -gdwarf-4
//@ case: dwarf-5-compressed
//@ flags: -gdwarf-5 -gz
//@ case: no-debug-information
//@ link-flags: -Wl,--strip-debug
//@ tree:
//@   main visits=1 line=none
//@     größe visits=1 line=none
//@       twice visits=1 line=none
#include <stdio.h>

#include "../keep.h"
#include "parts/twice.h"

KEEP int größe(int n) { // <- size
    return twice(n) + 1;
}

int main(void) { // <- main
    printf("%d\n", größe(effects));
}
