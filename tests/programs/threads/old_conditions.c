// Code built before glibc 2.3.2 has condition variables of one word, and keeps its own functions.
//@ compilers: gcc
//@ flags: -pthread
//@ tree:
//@   main visits=1
//@     pthread_mutex_lock visits=1
#include <pthread.h>
#include <stdio.h>

__asm__(".symver pthread_cond_init, pthread_cond_init@GLIBC_2.2.5");

int main(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    long words[8] = {1, 1};
    pthread_mutex_lock(&mutex);
    pthread_cond_init((pthread_cond_t *)words, NULL);
    printf("%ld %ld\n", words[0], words[1]);
}
