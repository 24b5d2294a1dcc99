// Makes 300 visits, and then ends in the way that its first argument names. The second names a handler.
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <pthread.h>
#include <string>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP extern "C" __attribute__((noipa))

volatile int effects, zero, *nowhere;
sigjmp_buf recovery;

KEEP void step() { effects++; }
KEEP void descend() { if (!zero) descend(); effects++; }
KEEP void returning(int) { effects += write(1, "handled\n", 8); }
KEEP void reraising(int number) { returning(number); signal(number, SIG_DFL); raise(number); }
KEEP void recovering(int) { siglongjmp(recovery, 1); }
KEEP void spin() { for (;;) { for (int i = 0; i < 200; i++) step(); usleep(500); } }
KEEP void *overflow(void *) { descend(); return nullptr; }
KEEP void *spinner(void *) { spin(); return nullptr; }
KEEP void *idle(void *) { return nullptr; }

KEEP void fault(const std::string &how) {
    pthread_t thread;
    if (how == "segv") *nowhere = 1;
    if (how == "overflow") descend();
    if (how == "thread") pthread_create(&thread, nullptr, overflow, nullptr), pthread_join(thread, nullptr);
    if (how == "bus") effects = *(int *)mmap(nullptr, 4096, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);
    if (how == "fpe") effects = effects / zero;
    if (how == "ill") __builtin_trap();
    if (how == "abort") abort();
    if (how == "free") free((char *)malloc(4000) + 16 + zero);
    if (how == "throw") throw 1;
    if (how == "_exit") _exit(7);
    if (how == "quick") quick_exit(7);
    if (how == "term") kill(getpid(), SIGTERM);
    if (how == "int") kill(getpid(), SIGINT);
    if (how == "xcpu") kill(getpid(), SIGXCPU);
    if (how == "child" && (fork() ? wait((int *)&effects) < 0 : raise(SIGTERM))) abort();
    if (how == "child") printf("%d\n", effects);
    if (how == "daemon" && daemon(1, 1)) abort();
    if (how == "last") pthread_create(&thread, nullptr, idle, nullptr), pthread_exit(nullptr);
    if (how == "hang") while (access("go", F_OK)) usleep(2000);
    if (how == "spin") pthread_create(&thread, nullptr, spinner, nullptr), spin();
}

int main(int argc, char **argv) {
    std::string handler = argc > 2 ? argv[2] : "";
    for (int number : {SIGSEGV, SIGABRT, SIGTERM}) {
        struct sigaction action = {}, old;
        if (handler == "returning" || handler == "once") action.sa_handler = returning;
        if (handler == "once") action.sa_flags = SA_RESETHAND;
        if (handler == "reraising") action.sa_handler = reraising;
        if (handler == "recovering") action.sa_handler = recovering;
        sigaction(number, &action, &old);
        sigaction(number, nullptr, &action);
        printf("%d %x %x\n", old.sa_handler == SIG_DFL, old.sa_flags & 0xf800000f, action.sa_flags & 0xf800000f);
    }
    fflush(stdout);
    for (int i = 0; i < 300; i++) step();
    if (!sigsetjmp(recovery, 1)) fault(argv[1]);
    step();
}
