// Leaks 1000 bytes and writes 5. With an argument it then crashes inside `free`.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    char *block = calloc(10, 100);
    if (write(open("/dev/null", O_WRONLY), block, 5) != 5) return 1;
    if (argc > 1) free(block + 1);
}
