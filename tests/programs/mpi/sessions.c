// A job may start MPI by a session, alone or around MPI_Init.
//@ mpi: mpich
//@ total: MPI_Session_init visits=2
//@ total: MPI_Session_finalize visits=2
//@ total: MPI_Sendrecv visits=2 bytes_sent=8 bytes_received=8
//@ not-stderr: warning
//@ trace: MPI_COMMUNICATION_COMPLETE\nProperty value true
//@ trace: MPI_RECV 1 \d+ Sender: 0
//@ case: alone
//@ case: around
//@ flags: -DWORLD
//@ total: MPI_Finalize visits=2
#include <mpi.h>
#include <stdio.h>

int main(void) {
    int rank, other;
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
#ifdef WORLD
    MPI_Init(NULL, NULL);
    MPI_Finalize();
#endif
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "example", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 0, &other, 1, MPI_INT, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
    printf("%d\n", other);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
}
