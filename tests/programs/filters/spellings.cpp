// A C++ function can be named demangled, mangled, or with the return type that Score-P shows.
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN
//@     EXCLUDE mesh::plain(int)
//@     EXCLUDE void\ mesh::typed*
//@     EXCLUDE MANGLED _ZN4mesh7mangledEv
//@     EXCLUDE mesh::kept
//@   SCOREP_REGION_NAMES_END
//@ stderr: mesh::kept
//@ tree:
//@   main visits=1
//@     mesh::plain(double) visits=1
//@     mesh::kept() visits=1
#include "../keep.h"

namespace mesh {
KEEP void plain(int n) { effects = n; }
KEEP void plain(double x) { effects = x; }
KEEP void typed() { effects = 3; }
KEEP void mangled() { effects = 4; }
KEEP void kept() { effects = 5; }
}

int main() {
    mesh::plain(1);
    mesh::plain(2.0);
    mesh::typed();
    mesh::mangled();
    mesh::kept();
}
