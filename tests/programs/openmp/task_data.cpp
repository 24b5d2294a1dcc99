// A task's data arrive whole, however they are copied and whatever the runtime writes into them.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ total: !$omp task @* visits=20
//@ total: !$omp taskloop @* visits=3 role=loop
//@ total: !$omp taskwait depend @* visits=1
//@ total: !$omp taskgroup @* visits=1..4
#include <omp.h>

#include <cstdio>
#include <string>

struct alignas(256) Aligned {
    int value;
};

#define TEN(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7, x##8, x##9

int main(int argc, char **) {
    std::string text(40, 'x');
    Aligned aligned{7};
    volatile long double TEN(a), TEN(b), TEN(c);
    long chain = 1, sum = 0, last = 0, lengths[8] = {};
    c9 = 3;
#pragma omp parallel
#pragma omp single
    {
#pragma omp taskgroup
        {
#pragma omp task depend(inout : chain) firstprivate(text)
            chain = chain * 100 + text.size();
#pragma omp task depend(inout : chain) firstprivate(aligned)
            chain = chain * 100 + aligned.value + reinterpret_cast<size_t>(&aligned) % 16;
#pragma omp task depend(inout : chain) firstprivate(TEN(a), TEN(b), TEN(c))
            a0 = a1 = a2 = a3 = a4 = a5 = a6 = a7 = a8 = a9 = b0 = b1 = b2 = b3 = b4 = b5 = b6 = b7 =
                b8 = b9 = c0 = c1 = c2 = c3 = c4 = c5 = c6 = c7 = c8 = chain = chain * 100 + c9;
#pragma omp taskwait depend(in : chain)
            std::printf("%ld\n", chain);
        }
        omp_event_handle_t event;
#pragma omp task detach(event)
        omp_fulfill_event(event);
#pragma omp task detach(event) firstprivate(text)
        if (!text.empty()) omp_fulfill_event(event);
#pragma omp task if (0) firstprivate(argc)
        std::printf("%d\n", argc);
#pragma omp taskloop num_tasks(5) reduction(+ : sum)
        for (long i = 0; i < 100; i++) sum += i;
#pragma omp taskloop num_tasks(4) firstprivate(text)
        for (unsigned long long i = 0; i < 7ull + argc; i++) lengths[i] = text.size() + i;
#pragma omp taskloop num_tasks(5) lastprivate(last) if (0)
        for (long i = 0; i < 50; i++) last = i;
    }
    std::printf("%ld %ld %ld %ld\n", sum, last, lengths[0], lengths[7]);
}
