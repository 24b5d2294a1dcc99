// GCC's specialised copies count as their function, and the pieces it splits off add no visit.
//@ compilers: gcc
//@ levels: O2 O3
//@ tree:
//@   main visits=1
//@     power visits=200 mangled=power line=${power}
//@     first_field visits=100 mangled=first_field
//@     checked visits=100 mangled=checked
//@       complain visits=1
//@     partial visits=100 mangled=partial
//@       leaf visits=600
//@     versioned visits=1
#include <stdio.h>

#include "../keep.h"

// Becomes `power.constprop.N` at -O3.
KEEP static long power(long base, int exponent) { // <- power
    long result = 1;
    while (exponent--) result *= base + effects;
    return result;
}

// Becomes `first_field.isra.0`.
struct pair { long first, second; };
KEEP static long first_field(const struct pair *pair) { return pair->first + effects; }

// Its unlikely branch becomes `checked.cold`.
KEEP __attribute__((cold)) void complain(int n) { printf("unlucky %d\n", n); }
KEEP int checked(int n) {
    if (n == 13) {
        complain(n);
        return effects - 1;
    }
    return n;
}

// Its body becomes `partial.part.0`, so that its test can be inlined into `other_callers`.
KEEP void leaf(void) { effects = 0; }
#define WORK(n) leaf(), printf("%d ", n + effects)
void partial(int n) {
    if (__builtin_expect(n % 2, 1)) return;
    WORK(1), WORK(2), WORK(3), WORK(4), WORK(5), WORK(6);
    WORK(7), WORK(8), WORK(9), WORK(10), WORK(11), WORK(12);
}
void other_callers(int n) { partial(n), partial(n + 3); }
void (*volatile call_partial)(int) = partial;

// Becomes `versioned.avx2` and `versioned.default`, with a resolver.
__attribute__((target_clones("avx2", "default"))) int versioned(int n) { return n + effects; }

int main(void) {
    long sum = 0;
    for (int i = 0; i < 100; i++) {
        struct pair pair = {i, 0};
        sum += power(i, 2) + power(i, 3) + first_field(&pair) + checked(i);
        call_partial(i);
    }
    printf("%ld\n", sum + versioned(1));
}
