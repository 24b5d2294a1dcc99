/* libscorep_constructor.so: preloading it starts the measurement of a program that has no probes. */

void scorep_start(void);

__attribute__((constructor)) static void start(void) { scorep_start(); }
