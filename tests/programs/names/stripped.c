// A program without a symbol table runs unharmed, and its exported functions keep their names.
//@ link-flags: -s -rdynamic
//@ total: main visits=1
//@ total: exported visits=2
#include <stdio.h>

#include "../keep.h"

KEEP void exported(void) { effects++; }
KEEP static void nameless(void) { exported(); }

int main(void) {
    nameless();
    exported();
    printf("%d\n", effects);
}
