// C++ names read as c++filt prints them, and the linker name is kept beside them.
//@ levels: O0 O2
//@ tree:
//@   main visits=1
//@     mesh::refine(int) visits=1 mangled=_ZN4mesh6refineEi file=demangling.cpp line=${refine}
//@     mesh::refine(double, char const*) visits=1 mangled=_ZN4mesh6refineEdPKc
//@     mesh::Cell::operator<(mesh::Cell const&) const visits=1 line=${less}
//@     double mesh::scale<double, 3u>(double) visits=1 line=${scale}
//@     (anonymous namespace)::hidden() visits=1
//@     mesh::print(std::basic_ostream<char, std::char_traits<char> >*) visits=1
//@     with_c_linkage visits=1
#include <iosfwd>

#include "../keep.h"

namespace mesh {
KEEP void refine(int levels) { effects = levels; } // <- refine
KEEP void refine(double, const char *) { effects = 2; }
KEEP void print(std::ostream *) { effects = 3; }

struct Cell {
    KEEP bool operator<(const Cell &) const { return effects; } // <- less
};

template <class T, unsigned N> KEEP T scale(T x) { return N * x + effects; } // <- scale
}

namespace {
KEEP void hidden() { effects = 4; }
}

extern "C" KEEP void with_c_linkage() { effects = 5; }

int main() {
    mesh::Cell cell;
    mesh::refine(1);
    mesh::refine(0.5, "edges");
    mesh::print(nullptr);
    effects = cell < cell;
    effects = mesh::scale<double, 3>(effects);
    hidden();
    with_c_linkage();
}
