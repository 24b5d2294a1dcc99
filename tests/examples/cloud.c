// Heat spreads through a cloud of fixed points. The program has a fault, which the tutorial finds.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A program this small would otherwise be inlined into `main`, which a real one is not.
#define SEPARATE __attribute__((noinline))

enum { POINTS = 3000, MOST_NEIGHBOURS = 400, STEPS = 20 };
static const double REACH = 0.15;

static double x[POINTS], y[POINTS], heat[POINTS], next[POINTS];
static int neighbours[POINTS][MOST_NEIGHBOURS], count[POINTS];

static double squared_distance(int i, int j) {
    return (x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]);
}

SEPARATE void scatter(void) {
    for (int i = 0; i < POINTS; i++) {
        x[i] = drand48();
        y[i] = drand48();
        heat[i] = x[i] < 0.1 ? 100 : 0;
    }
}

SEPARATE void find_neighbours(void) {
    for (int i = 0; i < POINTS; i++) {
        count[i] = 0;
        for (int j = 0; j < POINTS && count[i] < MOST_NEIGHBOURS; j++)
            if (squared_distance(i, j) < REACH * REACH) neighbours[i][count[i]++] = j;
    }
}

SEPARATE void diffuse(void) {
#pragma omp parallel for
    for (int i = 0; i < POINTS; i++) {
        double sum = 0, weights = 0;
        for (int k = 0; k < count[i]; k++) {
            int j = neighbours[i][k];
            double weight = exp(-squared_distance(i, j) / (REACH * REACH));
            sum += weight * heat[j];
            weights += weight;
        }
        next[i] = sum / weights;
    }
    memcpy(heat, next, sizeof heat);
}

int main(void) {
    scatter();
    for (int step = 0; step < STEPS; step++) {
        find_neighbours();
        diffuse();
    }
    printf("heat at the first point: %.3f\n", heat[0]);
    return 0;
}
