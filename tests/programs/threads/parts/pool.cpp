#include <condition_variable>
#include <mutex>
#include <thread>

// Does what the program does itself, through the same functions of the C++ library.
extern "C" void run_in_pool(void (*job)()) {
    std::mutex mutex;
    std::condition_variable finished;
    bool is_done = false;
    std::unique_lock<std::mutex> lock(mutex);
    std::thread([] {}).join();
    std::thread thread([&] {
        job();
        std::lock_guard<std::mutex> guard(mutex);
        is_done = true;
        finished.notify_all();
    });
    finished.wait(lock, [&] { return is_done; });
    thread.join();
}
