// Each distinct team is a communicator of its threads, in the order of their numbers.
//@ flags: -fopenmp
//@ env: OMP_WAIT_POLICY=passive
//@ total: main visits=1
//@ trace: ^GROUP \d+ Name: "OpenMP" <\d+>, Type: COMM_LOCATIONS, Paradigm: "OpenMP" <3>, Flags: NONE, 3 Members
//@ trace: Type: COMM_GROUP, .* 3 Members: 0 \("Master thread" <0>\), \d \("OMP thread 1" <\d+>\), \d \("OMP thread 2" <\d+>\)$
//@ trace: Type: COMM_GROUP, .* 2 Members: 0 \("Master thread" <0>\), \d \("OMP thread 1" <\d+>\)$
//@ trace: ^COMM 1 .*\n[^C]
//@ trace: ^THREAD_FORK 0 \d+ Model: "OpenMP" <3>, # Requested Threads: 3\nTHREAD_TEAM_BEGIN 0 \d+ Thread Team: "" <0>
//@ trace: ^THREAD_TEAM_BEGIN [1-9]\d+ \d+ Thread Team: "" <1>\nADDITIONAL ATTRIBUTES: \("ThreadId"
//@ trace: ^THREAD_JOIN 0 \d+ Model: "OpenMP" <3>\n(.*\n){0,3}LEAVE 0 \d+ Region: "main"
#include "../keep.h"

KEEP void work(void) { __asm__ volatile(""); }

int main(void) {
    // Enough calls that logs fill up while teams are starting.
    for (int round = 0; round < 100; round++) {
#pragma omp parallel num_threads(round < 50 ? 3 : 2)
        for (int i = 0; i < (round % 10 ? 1 : 600); i++) work();
    }
}
