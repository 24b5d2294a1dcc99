// Each team of a league visits the region, and starts its own threads below it.
//@ flags: -fopenmp
//@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
//@ env: KMP_TEAMS_THREAD_LIMIT=4
//@ tree:
//@   main visits=1
//@     !$omp teams @host_teams.c:${league} visits=3
//@       ...
//@       team visits=3
//@         !$omp parallel @host_teams.c:${team} visits=6
//@           !$omp implicit barrier @host_teams.c:${team} visits=6
//@           work visits=6
#include "../keep.h"

KEEP void work(void) { effects = 1; }

KEEP void team(void) {
#pragma omp parallel num_threads(2) // <- team
    work();
}

int main(void) {
    for (int teams = 2; teams > 0; teams--) {
#pragma omp teams num_teams(teams) thread_limit(2) // <- league
        team();
    }
}
