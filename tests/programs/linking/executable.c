// Each way to link gives the probes other bytes. They must record, and also switch off.
//@ filter:
//@   SCOREP_REGION_NAMES_BEGIN EXCLUDE hidden SCOREP_REGION_NAMES_END
//@ tree:
//@   main visits=1 file=executable.c line=${main}
//@     shown visits=3000 file=executable.c line=${shown}
//@ case: pie
//@ flags: -fPIE -pie
//@ case: no-pie
//@ flags: -fno-pie -no-pie
//@ probes: fast portable
//@ case: hardened
//@ flags: -fno-plt -fcf-protection -fstack-protector-strong -Wl,-z,now,-z,relro
//@ case: unrelaxed
//@ flags: -fPIC -Wl,--no-relax
//@ case: large-model
//@ flags: -mcmodel=large -fno-pie -no-pie
//@ case: gc-sections
//@ flags: -ffunction-sections -Wl,--gc-sections
//@ case: gold
//@ flags: -fuse-ld=gold -ffunction-sections -Wl,--gc-sections
//@ case: lld
//@ flags: -fuse-ld=lld -ffunction-sections -Wl,--gc-sections
//@ case: lto
//@ compilers: gcc
//@ flags: -flto
//@ case: lto
//@ compilers: clang
//@ flags: -flto -fuse-ld=lld
#include <stdio.h>

#include "../keep.h"

KEEP void unused(void) { effects--; }
KEEP long shown(long n) { return n + effects++; } // <- shown
KEEP long hidden(long n) { return shown(n) + 1; }

int main(void) { // <- main
    long sum = 0;
    for (int i = 0; i < 3000; i++) sum += hidden(i);
    printf("%ld\n", sum);
}
