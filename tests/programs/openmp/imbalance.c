// A thread's wait shows, within 10%, at the barrier where it waits. A task's time is not the
// barrier's. The program times itself, since a loaded machine stretches every sleep.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ tree on OMP thread 1:
//@   main visits=0
//@     !$omp parallel @imbalance.c:${team} visits=1
//@       ...
//@       !$omp barrier @* visits=1 ms=${explicit}
//@       !$omp implicit barrier @imbalance.c:${team} visits=1 ms=${closing}
//@   TASKS visits=0
//@     !$omp task @* visits=1 ms=${task}
//@       ...
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static _Atomic int has_arrived, has_left, task_is_done;

static void tell(const char *name, double seconds) {
    fprintf(stderr, "%s=%.0f..%.0f\n", name, seconds * 900, seconds * 1100);
}

static void await(_Atomic int *flag) {
    while (!*flag) usleep(1000);
}

int main(void) {
    double explicit, arrival, task;
#pragma omp parallel // <- team
    {
        int is_master = omp_get_thread_num() == 0;
        if (is_master) await(&has_arrived), usleep(400000);
        has_arrived = 1;
        double start = omp_get_wtime();
#pragma omp barrier
        if (is_master) {
            // The worker is free to run it only in the closing barrier.
            await(&has_left);
#pragma omp task
            {
                double begin = omp_get_wtime();
                usleep(400000);
                task = omp_get_wtime() - begin;
                task_is_done = 1;
            }
            await(&task_is_done), usleep(400000);
        } else {
            arrival = omp_get_wtime();
            explicit = arrival - start;
            has_left = 1;
        }
    }
    tell("closing", omp_get_wtime() - arrival - task);
    tell("explicit", explicit);
    tell("task", task);
}
