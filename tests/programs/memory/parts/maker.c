#include <stdlib.h>

void *make(size_t size) {
    void *volatile block = malloc(size);
    return block;
}
