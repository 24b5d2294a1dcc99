// Once a function is throttled, its callees hang under its caller and lose no visit.
//@ probes: fast portable
//@ tree:
//@   main visits=1
//@     dispatch visits=10000..999999 throttled=yes
//@       rare visits=10..999
//@     rare visits=1..990
//@     afterwards visits=1
//@ total: rare visits=1000
#include "../keep.h"

KEEP void rare(void) { effects++; }
KEEP void dispatch(int i) { if (i % 1000 == 0) rare(); effects++; }
KEEP void afterwards(void) { effects++; }

int main(void) {
    for (int i = 0; i < 1000000; i++) dispatch(i);
    afterwards();
}
