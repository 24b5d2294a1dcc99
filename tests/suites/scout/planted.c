// Two ranks, and one function for each kind of wait. With an argument, it crashes half-way.
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define WORLD MPI_COMM_WORLD

static int rank, value, result;
static atomic_int ready;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

KEEP void dawdle(int is_late) {
    if (is_late) usleep(200000);
}

static void await(int count) {
    while (ready < count) usleep(100);
}

KEEP void late_sender(void) {
    dawdle(rank == 0);
    if (rank == 0) MPI_Send(&value, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

KEEP void late_receiver(void) {
    dawdle(rank == 1);
    if (rank == 0) MPI_Ssend(&value, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

KEEP void collectives(void) {
    MPI_Request request;
    dawdle(rank == 1);
    MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_SUM, WORLD);
    dawdle(rank == 0);
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    dawdle(rank == 1);
    MPI_Iallreduce(&value, &result, 1, MPI_INT, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

KEEP void one_sided(void) {
    MPI_Win window;
    MPI_Group all, other;
    int *memory;
    const int partner = 1 - rank;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &partner, &other);
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    dawdle(rank == 1);
    if (rank == 1) MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    if (rank == 0) {
        MPI_Win_post(other, 0, window);
        MPI_Win_wait(window);
    } else {
        MPI_Win_start(other, 0, window);
        MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        dawdle(1);
        MPI_Win_complete(window);
    }
    MPI_Win_free(&window);
}

KEEP void team(void) {
    ready = 0;
#pragma omp parallel num_threads(2)
    {
        const int is_worker = omp_get_thread_num() == 1;
        dawdle(is_worker);
#pragma omp barrier
        await(!is_worker);
#pragma omp critical
        {
            ready = 1;
            dawdle(is_worker);
        }
    }
}

KEEP void *holder(void *request) {
    pthread_mutex_lock(&mutex);
    ready = 1;
    dawdle(1);
    pthread_mutex_unlock(&mutex);
    if (rank == 1) MPI_Wait(request, MPI_STATUS_IGNORE);
    return NULL;
}

// One thread posts the receive and another completes it.
KEEP void threads(void) {
    pthread_t thread;
    MPI_Request request = MPI_REQUEST_NULL;
    ready = 0;
    if (rank == 1) MPI_Irecv(&result, 1, MPI_INT, 0, 1, WORLD, &request);
    pthread_create(&thread, NULL, holder, &request);
    await(1);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    dawdle(rank == 0);
    if (rank == 0) MPI_Send(&value, 1, MPI_INT, 1, 1, WORLD);
    pthread_join(thread, NULL);
}

KEEP void crash(void) {
    if (rank == 0) MPI_Send(&value, 1, MPI_INT, 1, 2, WORLD);
    // Long enough for a checkpoint of the rank that the launcher will kill.
    sleep(2);
    if (rank == 0) abort();
    MPI_Barrier(WORLD);
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    void (*const phases[])(void) = {
        late_sender, argc > 1 ? crash : late_receiver, collectives, one_sided, team, threads};
    for (int phase = 0; phase < 6; phase++) {
        MPI_Barrier(WORLD);
        phases[phase]();
    }
    MPI_Finalize();
}
