static inline __attribute__((always_inline)) void from_header(volatile int *x) { *x += 7; }
