// Bytes count where they enter or leave the stream's buffer, and only there.
//@ env: SCOREP_IO_POSIX=true
//@ flags: -w -fno-builtin
//@ compilers: gcc
//@ tree:
//@   main
//@     fprintf parameters=file:STDERR_FILENO
//@     writing
//@       fopen parameters=file:${here}/text
//@       fprintf io_bytes_written=22 parameters=file:${here}/text
//@       fputs io_bytes_written=5
//@       fputc io_bytes_written=1
//@       fwrite io_bytes_written=6
//@       fflush visits=1 parameters=file:${here}/text
//@       fflush visits=1 parameters=none
//@       fclose
//@     reading
//@       open
//@       fdopen parameters=file:${here}/text
//@       fscanf io_bytes_read=6
//@       fgets io_bytes_read=16
//@       getline io_bytes_read=5
//@       fgetc io_bytes_read=1
//@       fread io_bytes_read=6
//@       fseek
//@       freopen parameters=file:/dev/null
//@       fclose parameters=file:/dev/null
//@       remove parameters=file:${here}/text
//@       printf io_bytes_written=7 parameters=file:STDOUT_FILENO
//@     in_memory
//@       puts io_bytes_written=3
//@ trace: IO_HANDLE \d+ Name: "\[ISO C I/O\] /[^"]+" .*I/O Paradigm: "ISO C I/O"
//@ case: plain
//@ case: fortified
//@ link-flags: -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "../keep.h"

KEEP void writing(void) {
    FILE *file = fopen("text", "w");
    fprintf(file, "%d %.1f %d %d %d %d %d %.2f\n", 42, 2.5, 1, 2, 3, 4, 5, 0.25);
    fputs("line\n", file);
    fputc('c', file);
    fwrite("abcdef", 2, 3, file);
    fflush(file);
    fflush(NULL);
    fclose(file);
}

KEEP void reading(void) {
    FILE *file = fdopen(open("text", O_RDONLY), "r");
    char rest[64], *line = NULL;
    size_t size = 0;
    int whole;
    double real;
    fscanf(file, "%d %lf", &whole, &real);
    fgets(rest, sizeof rest, file);
    getline(&line, &size, file);
    fgetc(file);
    fread(rest, 3, 10, file);
    fseek(file, 0, SEEK_SET);
    fclose(freopen("/dev/null", "r", file));
    remove("text");
    printf("%d %.1f\n", whole, real);
}

KEEP void in_memory(void) {
    char text[8];
    FILE *file = fmemopen(text, sizeof text, "w");
    fputs("ab", file);
    fclose(file);
    puts(text);
}

int main(void) {
    char here[4096];
    fprintf(stderr, "here=%s\n", getcwd(here, sizeof here));
    writing();
    reading();
    in_memory();
}
