// Frames that an exception leaves are closed. A destructor run on the way belongs to the frame
// that owns the object, and a handler's calls to the frame that catches.
//@ levels: O0 O1 O2 O3 Os
//@ tree:
//@   main visits=1
//@     retry(int) visits=600
//@       solve(int) visits=600
//@         check(int) visits=600
//@           fail(int) visits=300
//@         Guard::~Guard() visits=600
//@       note() visits=300
//@     recover() visits=300
//@     note() visits=1
//@ case: fast
//@ case: portable
//@ compilers: gcc
//@ probes: portable
//@ case: portable-until-the-catch
//@ compilers: clang
//@ probes: portable
//@ ignore: Guard::~Guard()
//@ total: Guard::~Guard() visits=600
//@ tree:
//@   main visits=1
//@     retry(int) visits=600
//@       solve(int) visits=600
//@         check(int) visits=600
//@           fail(int) visits=300
//@       note() visits=300
//@     recover() visits=300
//@     note() visits=1
#include <stdio.h>

#include "../keep.h"

struct Guard { KEEP ~Guard() { effects = effects + 1; } };

KEEP void fail(int code) { throw code; }
KEEP void check(int i) { if (i % 2) fail(i); effects = effects + 1; }
KEEP void solve(int i) { Guard guard; check(i); }
KEEP void note() { effects = effects + 1; }
KEEP void recover() { effects = effects + 1; }

KEEP void retry(int i) {
    try {
        solve(i);
    } catch (...) {
        note();
        throw;
    }
}

int main() {
    long codes = 0;
    for (int i = 0; i < 600; i++) {
        try {
            retry(i);
        } catch (int code) {
            codes += code;
            recover();
        }
    }
    note();
    printf("%ld %d\n", codes, effects);
}
