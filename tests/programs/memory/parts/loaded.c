#include <stdlib.h>

void *volatile loaded_block;

void replace(void *block) {
    free(block);
    loaded_block = calloc(1, 33);
}
