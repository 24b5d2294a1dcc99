// Greets, then waits for its input to end. Given a directory, it moves there first.
#include <stdio.h>
#include <unistd.h>

void greet(void) {
    puts("hello");
    fflush(stdout);
}

// Makes 2^levels call paths.
void right(int levels);
void left(int levels) { if (levels) left(levels - 1), right(levels - 1); }
void right(int levels) { if (levels) left(levels - 1), right(levels - 1); }

int main(int argc, char **argv) {
    if (argc > 1 && chdir(argv[1])) return 2;
    greet();
    left(8);
    while (getchar() != EOF) {}
}
