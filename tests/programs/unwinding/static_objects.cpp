// The functions that a compiler makes to construct static objects add no node.
//@ levels: O0 O2
//@ probes: fast portable
//@ tree:
//@   Table::Table(int) visits=2
//@   main visits=1
//@   Table::~Table() visits=2
#include <stdio.h>

#include "../keep.h"

struct Table {
    KEEP explicit Table(int size) : size(size) { printf("made %d\n", size); }
    KEEP ~Table() { printf("dropped %d\n", size); }
    int size;
};

Table small(1), large(2);

int main() { printf("%d\n", small.size + large.size); }
