//! The trace records that a visit adds to its enter and leave, by the region's name.
//!
//! Sizes are OTF2's upper bounds in bytes, as `otf2-estimator` 3.0 gives them.

use crate::RegionType::{self, *};

pub const TIME_STAMP: u64 = 9;

const fn stamped(size: u64) -> u64 {
    size + TIME_STAMP
}

const MESSAGE: u64 = stamped(26);
/// Its start and its completion, both charged to the call that starts it.
pub const REQUEST: u64 = stamped(35) + stamped(10);
/// Its beginning shares the time stamp of the enter.
const COLLECTIVE: u64 = 2 + stamped(31);
const COLLECTIVE_REQUEST: u64 = stamped(11) + stamped(40);
/// The creation or destruction of a communicator or a window.
const HANDLE: u64 = stamped(7);
const RMA_COLLECTIVE: u64 = stamped(2) + stamped(36);
const RMA_COMPLETION: u64 = stamped(16);
const LOCK: u64 = stamped(13);
const TASK: u64 = stamped(17);
const THREAD: u64 = stamped(16);
/// Fork, join, and the team's beginning and end.
const TEAM: u64 = stamped(8) + stamped(3) + 2 * stamped(7);
const TRANSFER: u64 = stamped(31) + stamped(25);
/// A metric record with one value.
const LEVEL: u64 = stamped(18);
/// A list of one attribute.
const ATTRIBUTE: u64 = 18;

const COLLECTIVES: &str = "Allgather* Allreduce Alltoall* Barrier Bcast Exscan Gather* Reduce \
    Reduce_scatter* Scan Scatter* Neighbor_*";
const NON_BLOCKING_COLLECTIVES: &str =
    "Iall* Ibarrier Ibcast Iexscan Igather* Ireduce* Iscan Iscatter* Ineighbor_*";
const COMMUNICATOR_CALLS: &str = "Comm_create Comm_create_group Comm_create_from_group Comm_dup* \
    Comm_idup* Comm_split* Comm_free Comm_disconnect Cart_create Cart_sub Graph_create \
    Dist_graph_create* Intercomm_*";

/// Names without the prefix `MPI_`; a last `*` stands for any ending. The first match counts.
const RECORDS: &[(RegionType, &str, u64)] = &[
    (Mpi, "Send Bsend Rsend Ssend Recv Mrecv", MESSAGE),
    (Mpi, "Sendrecv Sendrecv_replace", 2 * MESSAGE),
    (Mpi, "Isend Ibsend Irsend Issend Irecv Imrecv", REQUEST),
    (Mpi, "Isendrecv*", 2 * REQUEST),
    (Mpi, "Send_init Bsend_init Rsend_init Ssend_init Recv_init Psend_init Precv_init", REQUEST),
    (Mpi, COLLECTIVES, COLLECTIVE),
    (Mpi, NON_BLOCKING_COLLECTIVES, COLLECTIVE_REQUEST),
    (Mpi, "Put Get Rput Rget", stamped(30) + RMA_COMPLETION),
    (Mpi, "Accumulate Raccumulate Get_accumulate Rget_accumulate", stamped(40) + RMA_COMPLETION),
    (Mpi, "Fetch_and_op Compare_and_swap", stamped(40) + RMA_COMPLETION),
    (Mpi, "File_open", stamped(18)),
    (Mpi, "File_close File_delete", stamped(8)),
    (Mpi, "File_seek*", stamped(26)),
    (Mpi, "File_read* File_write*", TRANSFER),
    (Mpi, "File_iread* File_iwrite*", TRANSFER + stamped(16)),
    (Omp, "parallel", TEAM),
    (Omp, "task untied", 2 * TASK + 17),
    (Omp, "taskwait", TASK),
    (Omp, "omp_set_* omp_unset_*", LOCK),
    // A lock is charged to its release, since a try may have failed.
    (Pthread, "pthread_mutex_unlock pthread_cond_wait pthread_cond_timedwait", 2 * LOCK),
    (Pthread, "pthread_create", 3 * THREAD),
    (Pthread, "pthread_join", THREAD),
    (Shmem, "shmem_*", stamped(40) + RMA_COMPLETION),
    (Cuda, "cuMemcpy* cudaMemcpy*", stamped(30) + RMA_COMPLETION),
    (Io, "creat* open* fopen* fdopen freopen dup* fcntl", stamped(18)),
    (Io, "close* fclose unlink* remove lockf flockfile ftrylockfile funlockfile", stamped(8)),
    (Io, "lseek* fseek* fsetpos rewind", stamped(26)),
    (Io, "*", TRANSFER),
];

/// Further records, which Score-P's estimate leaves out. They count in our own profiles only, so
/// that Score-P's profiles keep the figures that their users know.
const UNESTIMATED_RECORDS: &[(RegionType, &str, u64)] = &[
    (Mpi, "Init Init_thread Finalize Session_init Session_finalize", COLLECTIVE + 2 * HANDLE),
    (Mpi, COMMUNICATOR_CALLS, COLLECTIVE_REQUEST + HANDLE),
    (Mpi, "Start", REQUEST),
    (Mpi, "Test Testall Testany Testsome Iprobe Improbe", ATTRIBUTE),
    (Mpi, "Win_create Win_create_dynamic Win_allocate* Win_free", RMA_COLLECTIVE + HANDLE),
    (Mpi, "Win_fence", RMA_COLLECTIVE),
    (Mpi, "Win_post Win_start Win_complete Win_wait Win_test Win_sync Win_flush*", stamped(17)),
    (Mpi, "Win_lock* Win_unlock*", 2 * stamped(22)),
    (Memory, "*", LEVEL),
    // A descriptor and its stream end together.
    (Io, "close* fclose freopen dup*", 2 * stamped(8)),
    (Omp, "parallel", ATTRIBUTE),
    (Omp, "critical ordered", 2 * LOCK),
    (Omp, "omp_test_*", LOCK),
    (Omp, "create", TASK),
    (Pthread, "pthread_create", ATTRIBUTE),
    (Pthread, "pthread_cond_clockwait", 2 * LOCK),
    (Pthread, "pthread_tryjoin_np pthread_timedjoin_np pthread_clockjoin_np", THREAD),
];

pub fn estimated_bytes(region_type: RegionType, name: &str) -> u64 {
    look_up(RECORDS, region_type, name)
}

pub fn unestimated_bytes(region_type: RegionType, name: &str) -> u64 {
    look_up(UNESTIMATED_RECORDS, region_type, name)
}

fn look_up(table: &[(RegionType, &str, u64)], region_type: RegionType, name: &str) -> u64 {
    let name = match region_type {
        // Large-count calls end in `_c`.
        Mpi => name.trim_start_matches("MPI_").trim_end_matches("_c"),
        Omp => name.trim_start_matches("!$omp ").split(' ').next().unwrap_or_default(),
        _ => name,
    };
    let matches = |pattern: &str| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    };
    let mut rows = table.iter().filter(|(row_type, ..)| *row_type == region_type);
    rows.find(|(_, patterns, _)| patterns.split_whitespace().any(matches)).map_or(0, |row| row.2)
}
