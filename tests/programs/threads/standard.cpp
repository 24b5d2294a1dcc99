// The C++ library's threads and locks show where the program uses them, and not where a plain
// library does. That library's thread is adopted when it reaches the program's code.
//@ flags: -pthread
//@ plain-library: parts/pool.cpp
//@ locations: Master thread, Pthread thread 1, Pthread thread 2, Pthread thread 3
//@ total: pthread_create visits=1
//@ total: pthread_join visits=1
//@ total: pthread_mutex_lock visits=4
//@ total: pthread_mutex_unlock visits=4
//@ total: pthread_cond_wait visits=1..
//@ total: pthread_cond_broadcast visits=1
//@ total: pthread_cond_destroy visits=1
//@ tree on Pthread thread 3:
//@   THREADS
//@     job visits=1
//@       ...
#include <condition_variable>
#include <mutex>
#include <thread>

#include "../keep.h"

extern "C" void run_in_pool(void (*job)());

static std::mutex mutex;

extern "C" KEEP void job() { std::lock_guard<std::mutex> guard(mutex); }

int main() {
    run_in_pool(job);
    {
        std::condition_variable finished;
        bool is_done = false;
        std::unique_lock<std::mutex> lock(mutex);
        std::thread thread([&] {
            std::lock_guard<std::mutex> guard(mutex);
            is_done = true;
            finished.notify_all();
        });
        finished.wait(lock, [&] { return is_done; });
        thread.join();
    }
    run_in_pool(job);
}
