// A call through a second base class passes a thunk, which adds no node.
//@ levels: O0 O2
//@ flags: -fno-inline
//@ tree:
//@   main visits=1
//@     measure(Solid&) visits=2
//@       Cube::volume() visits=2
//@         leaf() visits=2
//@     leaf() visits=1
#include <stdio.h>

#include "../keep.h"

struct Named { virtual int name() = 0; };
struct Solid { virtual int volume() = 0; };

KEEP int leaf() { return effects + 8; }

struct Cube : Named, Solid {
    int name() override { return 1; }
    KEEP int volume() override;
};
int Cube::volume() { return leaf() + 1; }

KEEP int measure(Solid &solid) { return solid.volume() + 1; }

Cube cube;
Solid *volatile solid = &cube;

int main() {
    printf("%d\n", measure(*solid));
    printf("%d\n", measure(*solid));
    printf("%d\n", leaf());
}
