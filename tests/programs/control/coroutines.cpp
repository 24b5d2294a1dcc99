// Each resumption of a coroutine is a call by whoever resumes it.
//@ flags: -std=c++20
//@ tree:
//@   main visits=1
//@     count(int)
//@       ...
//@     first(Task) visits=1
//@       count(int) visits=1
//@         produce(int) visits=1
//@     rest(Task) visits=1
//@       count(int) visits=5
//@         produce(int) visits=4
#include <coroutine>
#include <cstdio>

#include "../keep.h"

struct Task {
    struct promise_type {
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<> handle;
};

KEEP void produce(int value) { std::printf("%d\n", value); }

KEEP Task count(int limit) {
    for (int i = 0; i < limit; i++) {
        produce(i);
        co_await std::suspend_always{};
    }
}

KEEP void first(Task task) { task.handle.resume(); }
KEEP void rest(Task task) { while (!task.handle.done()) task.handle.resume(); }

int main() {
    Task task = count(5);
    first(task);
    rest(task);
    task.handle.destroy();
}
