// Keeps a function, and each call of it, at every optimisation level.
#pragma once

#define KEEP __attribute__((noinline))

// A function that changes this has an effect that the compiler cannot remove.
static volatile int effects;
