// Bytes are those of the message, not of the buffer, and count where it is sent or completed.
//@ mpi: openmpi mpich
//@ ignore: MPI_Barrier
//@ tree:
//@   main visits=2
//@     MPI_Init visits=2 paradigm=mpi role=function file=MPI
//@     MPI_Comm_rank visits=2
//@     modes
//@       MPI_Buffer_attach visits=1
//@       MPI_Send visits=1 bytes_sent=4 bytes_received=0 role=point2point
//@       MPI_Ssend visits=1 bytes_sent=8
//@       MPI_Bsend visits=1 bytes_sent=12
//@       MPI_Rsend visits=1 bytes_sent=16
//@       MPI_Buffer_detach visits=1
//@       MPI_Recv visits=3 bytes_sent=0 bytes_received=24
//@       MPI_Irecv visits=1 bytes_received=0
//@       MPI_Wait visits=1 bytes_received=16
//@     exchange
//@       MPI_Sendrecv visits=2 bytes_sent=12 bytes_received=12
//@       MPI_Sendrecv_replace visits=2 bytes_sent=80 bytes_received=80
//@     completions
//@       MPI_Irecv visits=16
//@       MPI_Isend visits=10 bytes_sent=200
//@       MPI_Issend visits=6 bytes_sent=88
//@       MPI_Waitall visits=4 bytes_received=8
//@       MPI_Waitany visits=4 bytes_received=16
//@       MPI_Waitsome bytes_received=24
//@       MPI_Testall bytes_received=32
//@       MPI_Testany bytes_received=40
//@       MPI_Testsome bytes_received=48
//@       MPI_Test bytes_received=56
//@       MPI_Request_get_status bytes_received=64
//@       MPI_Wait visits=2 bytes_received=0
//@     persistent
//@       MPI_Send_init visits=2 bytes_sent=0
//@       MPI_Recv_init visits=2
//@       MPI_Startall visits=6 bytes_sent=120
//@       MPI_Start visits=4 bytes_sent=40
//@       MPI_Waitall visits=10 bytes_received=160
//@       MPI_Request_free visits=4
//@     cancelled
//@       MPI_Irecv visits=2
//@       MPI_Cancel visits=2
//@       MPI_Wait visits=2 bytes_received=0
//@     probes
//@       MPI_Send visits=2 bytes_sent=36
//@       MPI_Probe visits=1 bytes_received=0
//@       MPI_Mprobe visits=1
//@       MPI_Mrecv visits=1 bytes_received=12
//@       MPI_Improbe
//@       MPI_Imrecv visits=1
//@       MPI_Wait visits=1 bytes_received=24
//@     nobody
//@       MPI_Send visits=2 bytes_sent=0
//@       MPI_Recv visits=2 bytes_received=0
//@       MPI_Isend visits=2 bytes_sent=0
//@       MPI_Irecv visits=2
//@       MPI_Mprobe visits=2
//@       MPI_Imrecv visits=2
//@       MPI_Waitall visits=2 bytes_received=0
//@     freed_type
//@       MPI_Isend visits=1 bytes_sent=48
//@       MPI_Irecv visits=1
//@       MPI_Wait visits=2 bytes_received=48
//@     many_small
//@       MPI_Isend visits=102 bytes_sent=408
//@       MPI_Request_free visits=1
//@       MPI_Wait visits=101
//@       MPI_Irecv visits=102
//@       MPI_Waitall visits=1 bytes_received=408
//@     refused
//@       MPI_Send visits=6 bytes_sent=0
//@     MPI_Finalize visits=2
//@ trace: MPI_REQUEST_CANCELLED 1
//@ trace: MPI_RECV 1 \d+ Sender: 0 .*Tag: 2, Length: 8
#include <mpi.h>
#include <stdio.h>

#include "../keep.h"

#define WORLD MPI_COMM_WORLD
static int rank, peer, out[128], in[128];

KEEP void modes(void) {
    static char space[4096];
    MPI_Request request;
    MPI_Status status;
    if (rank == 1) MPI_Irecv(in + 64, 64, MPI_INT, 0, 4, WORLD, &request);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        void *address;
        int size;
        MPI_Buffer_attach(space, sizeof space);
        MPI_Send(out, 1, MPI_INT, 1, 1, WORLD);
        MPI_Ssend(out, 2, MPI_INT, 1, 2, WORLD);
        MPI_Bsend(out, 3, MPI_INT, 1, 3, WORLD);
        MPI_Rsend(out, 4, MPI_INT, 1, 4, WORLD);
        MPI_Buffer_detach(&address, &size);
    } else {
        MPI_Recv(in, 64, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(in, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        MPI_Recv(in, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        printf("from %d with tag %d\n", status.MPI_SOURCE, status.MPI_TAG);
    }
}

KEEP void exchange(void) {
    MPI_Sendrecv(out, 1 + rank, MPI_INT, peer, 5, in, 64, MPI_INT, MPI_ANY_SOURCE, 5, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(in, 10, MPI_INT, peer, 6, peer, 6, WORLD, MPI_STATUS_IGNORE);
}

// The way numbered n receives n integers. Its request stands behind a null one.
KEEP void completions(void) {
    MPI_Request sends[8];
    for (int way = 1; way <= 8; way++) {
        MPI_Request requests[2] = {MPI_REQUEST_NULL};
        MPI_Status statuses[2];
        int done = 0, index, indices[2];
        MPI_Irecv(in, 64, MPI_INT, MPI_ANY_SOURCE, 10 + way, WORLD, &requests[1]);
        int is_synchronous = way == 1 || way == 3 || way == 7;
        (is_synchronous ? MPI_Issend : MPI_Isend)(out, way, MPI_INT, peer, 10 + way, WORLD, &sends[way - 1]);
        if (way == 1) MPI_Waitall(2, requests, statuses);
        // The second call finds nothing to wait for.
        for (int i = 0; way == 2 && i < 2; i++) MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        if (way == 3) MPI_Waitsome(2, requests, &done, indices, statuses);
        while (way == 4 && !done) MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
        while (way == 5 && !done) MPI_Testany(2, requests, &index, &done, statuses);
        while (way == 6 && !done) MPI_Testsome(2, requests, &done, indices, MPI_STATUSES_IGNORE);
        while (way == 7 && !done) MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
        while (way == 8 && !done) MPI_Request_get_status(requests[1], &done, statuses);
        if (way == 8) MPI_Wait(&requests[1], statuses);
    }
    MPI_Waitall(8, sends, MPI_STATUSES_IGNORE);
}

KEEP void persistent(void) {
    MPI_Request requests[2];
    MPI_Send_init(out, 5, MPI_INT, peer, 20, WORLD, &requests[0]);
    MPI_Recv_init(in, 64, MPI_INT, peer, 20, WORLD, &requests[1]);
    for (int i = 0; i < 3; i++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    for (int i = 0; i < 2; i++) MPI_Start(&requests[i]);
    // The second call finds them inactive.
    for (int i = 0; i < 2; i++) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
}

KEEP void cancelled(void) {
    MPI_Request request;
    MPI_Irecv(in, 64, MPI_INT, peer, 30, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

KEEP void probes(void) {
    MPI_Message message;
    MPI_Request request;
    if (rank == 0) {
        for (int count = 3; count <= 6; count += 3) MPI_Send(out, count, MPI_INT, 1, 40, WORLD);
        return;
    }
    MPI_Probe(0, 40, WORLD, MPI_STATUS_IGNORE);
    MPI_Mprobe(MPI_ANY_SOURCE, 40, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 64, MPI_INT, &message, MPI_STATUS_IGNORE);
    for (int found = 0; !found;) MPI_Improbe(0, 40, WORLD, &found, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(in, 64, MPI_INT, &message, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

KEEP void nobody(void) {
    MPI_Message message;
    MPI_Request requests[3];
    MPI_Send(out, 9, MPI_INT, MPI_PROC_NULL, 50, WORLD);
    MPI_Recv(in, 9, MPI_INT, MPI_PROC_NULL, 50, WORLD, MPI_STATUS_IGNORE);
    MPI_Isend(out, 9, MPI_INT, MPI_PROC_NULL, 50, WORLD, &requests[0]);
    MPI_Irecv(in, 9, MPI_INT, MPI_PROC_NULL, 50, WORLD, &requests[1]);
    MPI_Mprobe(MPI_PROC_NULL, 50, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(in, 9, MPI_INT, &message, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

KEEP void freed_type(void) {
    MPI_Datatype strided;
    MPI_Request request;
    MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    if (rank == 0) MPI_Isend(out, 2, strided, 1, 60, WORLD, &request);
    else MPI_Irecv(in, 4, strided, 0, 60, WORLD, &request);
    MPI_Type_free(&strided);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// These sends complete at once, and so share one handle.
KEEP void many_small(void) {
    MPI_Request requests[102];
    for (int i = 0; i < 102; i++) {
        if (rank == 0) MPI_Isend(out, 1, MPI_INT, 1, 100 + i, WORLD, &requests[i]);
        else MPI_Irecv(in + i, 1, MPI_INT, 0, 100 + i, WORLD, &requests[i]);
    }
    if (rank == 1) MPI_Waitall(102, requests, MPI_STATUSES_IGNORE);
    if (rank == 0) MPI_Request_free(&requests[101]);
    for (int i = 0; rank == 0 && i < 101; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

KEEP void refused(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    int no_rank = MPI_Send(out, 1, MPI_INT, 99, 70, WORLD);
    int no_tag = MPI_Send(out, 1, MPI_INT, peer, -7, WORLD);
    int no_type = MPI_Send(out, 1, MPI_DATATYPE_NULL, peer, 70, WORLD);
    printf("refused: %d %d %d\n", !!no_rank, !!no_tag, !!no_type);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    modes();
    exchange();
    completions();
    persistent();
    cancelled();
    probes();
    nobody();
    freed_type();
    many_small();
    refused();
    MPI_Finalize();
}
