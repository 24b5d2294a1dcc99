//! The standard metric hierarchy: one row per metric.
//!
//! Unique names, display names and nesting are those that Cube's and Scalasca's users know.

use super::Origin::{Profile, Trace};
use super::imbalance::Part;
use super::select::Test::{self, All, Any, File, Is, Name, Not, Paradigm, Role};
use Rule::*;

pub enum Rule {
    /// The input's metric of the same name, or zero.
    Stored,
    /// The same, but only a trace analysis has it.
    Analysed,
    /// The time of the regions that pass this test and those of the rows above.
    Time(Test),
    /// The same for another metric of the input.
    Count(&'static str, Test),
    /// The sum of the rows directly below.
    Children,
    /// The parent without this row's siblings.
    Remainder,
    Difference(&'static str, &'static str),
    /// The input's time, with idle threads added.
    Total,
    IdleThreads,
    LimitedParallelism,
    Imbalance(Part),
    /// The part of the critical path that exceeds the average time of all locations.
    CriticalImbalance,
}

/// The unique name, indented by its depth; the display name; the rule.
pub type Row = (&'static str, &'static str, Rule);

/// A unit, and the metric trees that have it.
pub type Section = (&'static str, &'static [Row]);

pub const PROFILE: &[Section] =
    &[("sec", TIME), ("occ", VISITS), ("bytes", BYTES), ("occ", FILE_OPERATIONS), ("sec", LOAD)];

pub const TRACE: &[Section] = &[
    ("sec", TIME),
    ("occ", VISITS),
    ("occ", OPERATIONS),
    ("occ", FILE_OPERATIONS),
    ("bytes", TRACE_BYTES),
    ("sec", CAUSES),
    ("sec", LOAD),
];

/// These branches exist only if a region that was called passes the test.
pub const CONDITIONS: &[(&[&str], Test)] = &[
    (&["mpi", "mpi_file_ops", "syncs", "mpi_rma_pairsync_count", "comms", "delay_mpi"], MPI),
    (&["waitstates_propagating_vs_terminal", "waitstates_direct_vs_indirect"], MPI),
    (&["mpi_request_handling"], Is(Profile)),
    (&["bytes"], Any(&[Is(Profile), MPI])),
    (&["omp_time", "omp_idle_threads", "delay_omp"], Paradigm("openmp|openmp target")),
    (&["omp_target_time", "omp_target_kernel_executions"], TARGET),
    (&["delay", "critical_path", "performance_impact"], Paradigm("mpi|openmp|pthread|cuda")),
    (&["pthread_time"], PTHREAD),
    (&["shmem_time"], Paradigm("shmem")),
    (&["openacc_time"], Paradigm("openacc")),
    (&["opencl_time", "opencl_kernel_executions"], Paradigm("opencl")),
    (&["cuda_time", "cuda_kernel_executions"], Paradigm("cuda")),
    (&["hip_time", "hip_kernel_executions"], Paradigm("hip")),
    (&["idle_gpus"], GPU_IDLE),
    (&["gpu_wait"], Paradigm("cuda|hip|opencl|openacc")),
    (&["io_time"], Paradigm("io")),
    (&["libwrap_time"], Paradigm("libwrap")),
];

/// What [`Rule::CriticalImbalance`] does not count as work.
#[rustfmt::skip]
pub const WAITING: &[&str] = &[
    "mpi_finalize_wait", "mpi_barrier_wait", "mpi_latesender", "mpi_latereceiver", "mpi_earlyreduce",
    "mpi_earlyscan", "mpi_latebroadcast", "mpi_wait_nxn", "mpi_rma_wait_at_create",
    "mpi_rma_wait_at_free", "mpi_rma_wait_at_fence", "mpi_rma_early_wait", "mpi_rma_sync_late_post",
    "mpi_rma_comm_late_post", "mpi_rma_sync_lock_competition", "mpi_rma_comm_lock_competition",
    "mpi_rma_sync_wait_for_progress", "mpi_rma_comm_wait_for_progress", "omp_management",
    "omp_ebarrier_wait", "omp_ibarrier_wait", "omp_lock_contention_critical",
    "omp_lock_contention_api", "omp_ordered", "omp_idle_threads", "mpi_nbc_wait", "gpu_wait",
    "pthread_join_wait",
];

const MPI: Test = Paradigm("mpi");
const OPENMP: Test = Paradigm("openmp");
const TARGET: Test = Paradigm("openmp target");
const PTHREAD: Test = Paradigm("pthread");
const FLUSH: Test =
    All(&[Paradigm("measurement|cuda|opencl"), Name("TRACE BUFFER FLUSH|BUFFER FLUSH|TRACING")]);
const GPU_IDLE: Test = All(&[Paradigm("cuda"), Name("COMPUTE IDLE|GPU IDLE")]);
const KERNEL: Test = Any(&[Role("kernel"), File("CUDA_KERNEL|OPENCL_KERNEL|HIP_KERNEL")]);
const TARGET_KERNEL: Test = Role("function|kernel");
const COLLECTIVE: Test = Role("one2all|all2one|all2all|other collective");
const POINT_TO_POINT: Test = Role("point2point");
const ALLOCATION: Test = Role("allocate|deallocate|reallocate");
const COMPLETION: Test = Name("MPI_(Test|Wait)(all|any|some)?");
const REQUEST_START: Test = Name("MPI_Start|MPI_Startall");
const REQUEST_END: Test =
    Any(&[COMPLETION, Name("MPI_Cancel|MPI_Request_free|MPI_Request_get_status")]);
const ACTIVE_TARGET: Test = Name("MPI_Win_(fence|post|start|complete|wait|test)");
const PASSIVE_TARGET: Test = Name("MPI_Win_((un)?lock.*|flush.*|sync)");
const COMMUNICATOR: Test = All(&[
    Name(
        "MPI_((Comm|Intercomm|Cart|Cartdim|Graph|Graphdims|Dist_graph|Dims|Topo)_.*|.*_port|(Lookup|Publish|Unpublish)_name)",
    ),
    Not(&Name(".*_(errhandler|c2f|f2c)")),
]);
const WINDOW: Test = All(&[
    Name("MPI_Win_(allocate|attach|create|delete|detach|free|get|set|shared).*"),
    Not(&Name(".*_errhandler")),
]);
const FILE_QUERY: Test =
    All(&[Name("MPI_File_(delete|get_.*|seek.*)"), Not(&Name(".*_errhandler"))]);
const FILE_SETUP: Test = Name(
    "MPI_(File_(open|close|sync|preallocate|set_(atomicity|info|size|view))|Register_datarep)",
);
const FILE_ALONE: Test = Name("MPI_File_i?(read|write)(_at|_shared)?");
const FILE_TOGETHER: Test = Name("MPI_File_i?(read|write)_(all|at_all|ordered).*");
const FILE_READ: Test = Name("MPI_File_i?read.*");
const FILE_WRITE: Test = Name("MPI_File_i?write.*");
const CUDA_SYNC: Test = Name(
    "cu(da)?((Ctx|Device|Thread|Stream|Event)Synchronize|StreamWaitEvent).*|DEVICE SYNCHRONIZE",
);
const CUDA_LAUNCH: Test = Name("cu(da)?(Launch|GraphLaunch|Memset).*");
const CUDA_MEMORY: Test = All(&[
    Name("cu(da)?(Mem|Malloc|Free|Host|Array|Mipmapped|Pointer|GetSymbol|GetMipmapped).*"),
    Not(&CUDA_LAUNCH),
]);
const CUDA_SETUP: Test = All(&[
    Name(
        "cu(da)?(Init|Choose|Ctx|Device|Driver|Event|Func|GetDevice|Set[DV]|Ipc|Link|Module|Occupancy|Param|Stream|Thread).*",
    ),
    Not(&CUDA_SYNC),
]);
const OPENCL_SYNC: Test =
    Name("cl(Finish|WaitForEvents|Enqueue(Wait|Barrier|Marker).*)|WAIT FOR COMMAND QUEUE");
const OPENCL_LAUNCH: Test = Name("cl(SetKernel.*|Enqueue(.*Kernel|Task))");
const OPENCL_MEMORY: Test =
    All(&[Name("cl.*(Buffer|Image|MemObject|Pipe|Sampler|SVM).*"), Not(&Name("cl(Get|Set).*"))]);
const UNDETERMINED: Test = Not(&All(&[MPI, Any(&[POINT_TO_POINT, COLLECTIVE])]));

#[rustfmt::skip]
const TIME: &[Row] = &[
    ("time", "Time", Total),
    (" execution", "Execution", Time(Not(&Any(&[FLUSH, GPU_IDLE])))),
    ("  comp", "Computation", Remainder),
    ("   io_time", "File I/O", Time(Paradigm("io"))),
    ("    io_meta_time", "Handling", Time(Role("file io metadata"))),
    ("    io_reading_time", "Reading", Time(Name("(aio_|f|p)?read(v|64|v2|v64|v64v2)?|f?get[cs]|getchar|v?f?scanf"))),
    ("    io_writing_time", "Writing", Time(Name("(aio_|f|p)?write(v|64|v2|v64|v64v2)?|f?put[cs]|putchar|v?f?printf|fflush"))),
    ("   libwrap_time", "Wrapped libraries", Time(Paradigm("libwrap"))),
    ("   opencl_kernel_executions", "OpenCL kernels", Time(All(&[Paradigm("opencl"), KERNEL]))),
    ("   omp_target_kernel_executions", "OpenMP kernels", Time(All(&[TARGET, TARGET_KERNEL]))),
    ("   cuda_kernel_executions", "CUDA kernels", Time(All(&[Paradigm("cuda"), KERNEL]))),
    ("   hip_kernel_executions", "HIP kernels", Time(All(&[Paradigm("hip"), KERNEL]))),
    ("  mpi", "MPI", Time(All(&[MPI, Not(&All(&[Is(Trace), Name("PARALLEL")]))]))),
    ("   mpi_management", "Management", Children),
    ("    mpi_init_exit", "Init/Finalize", Time(Name("MPI_(Init|Finalize|Session_(init|finalize|get_(info|n.*|pset_info))).*"))),
    ("     mpi_init_completion", "Initialization Completion", Analysed),
    ("     mpi_finalize_wait", "Wait at Finalize", Analysed),
    ("    mpi_mgmt_comm", "Communicator", Time(COMMUNICATOR)),
    ("    mpi_mgmt_file", "File", Time(Any(&[FILE_QUERY, FILE_SETUP]))),
    ("    mpi_mgmt_win", "Window", Time(WINDOW)),
    ("     mpi_rma_wait_at_create", "Wait at Create", Analysed),
    ("     mpi_rma_wait_at_free", "Wait at Free", Analysed),
    ("   mpi_synchronization", "Synchronization", Children),
    ("    mpi_sync_collective", "Collective", Time(Role("barrier"))),
    ("     mpi_barrier_wait", "Wait at Barrier", Analysed),
    ("     mpi_barrier_completion", "Barrier Completion", Analysed),
    ("    mpi_rma_synchronization", "One-sided", Children),
    ("     mpi_rma_sync_active", "Active Target", Time(ACTIVE_TARGET)),
    ("      mpi_rma_sync_late_post", "Late Post", Analysed),
    ("      mpi_rma_early_wait", "Early Wait", Analysed),
    ("       mpi_rma_late_complete", "Late Complete", Analysed),
    ("      mpi_rma_wait_at_fence", "Wait at Fence", Analysed),
    ("       mpi_rma_early_fence", "Early Fence", Analysed),
    ("     mpi_rma_sync_passive", "Passive Target", Time(PASSIVE_TARGET)),
    ("      mpi_rma_sync_lock_competition", "Lock Contention", Analysed),
    ("      mpi_rma_sync_wait_for_progress", "Wait for Progress", Analysed),
    ("   mpi_communication", "Communication", Children),
    ("    mpi_point2point", "Point-to-point", Time(Any(&[POINT_TO_POINT, All(&[Is(Trace), COMPLETION])]))),
    ("     mpi_latesender", "Late Sender", Analysed),
    ("      mpi_latesender_wo", "Messages in Wrong Order", Analysed),
    ("       mpi_lswo_different", "From different sources", Analysed),
    ("       mpi_lswo_same", "From same source", Analysed),
    ("     mpi_latereceiver", "Late Receiver", Analysed),
    ("     mpi_nbc_wait", "Wait at Non-blocking Collective", Analysed),
    ("    mpi_collective", "Collective", Time(COLLECTIVE)),
    ("     mpi_earlyreduce", "Early Reduce", Analysed),
    ("     mpi_earlyscan", "Early Scan", Analysed),
    ("     mpi_latebroadcast", "Late Broadcast", Analysed),
    ("     mpi_wait_nxn", "Wait at N x N", Analysed),
    ("     mpi_nxn_completion", "N x N Completion", Analysed),
    ("    mpi_rma_communication", "One-sided", Time(Role("rma|atomic"))),
    ("     mpi_rma_comm_late_post", "Late Post", Analysed),
    ("     mpi_rma_comm_lock_competition", "Lock Contention", Analysed),
    ("     mpi_rma_comm_wait_for_progress", "Wait for Progress", Analysed),
    ("   mpi_io", "File I/O", Children),
    ("    mpi_io_individual", "Individual", Time(FILE_ALONE)),
    ("    mpi_io_collective", "Collective", Time(FILE_TOGETHER)),
    ("   mpi_request_handling", "Request Handling", Time(Any(&[REQUEST_START, REQUEST_END, Name("MPI_Test_cancelled")]))),
    ("    mpi_request_start", "Request Start", Time(REQUEST_START)),
    ("    mpi_request_completion", "Request Completion", Time(REQUEST_END)),
    ("  shmem_time", "SHMEM", Time(Paradigm("shmem"))),
    ("   shmem_mgmt_time", "Management", Children),
    ("    shmem_mgmt_initfini_time", "Init/Finalize", Time(Name("shmem_init|shmem_init_thread|shmem_finalize|start_pes"))),
    ("    shmem_mgmt_activesets_time", "Active sets/Teams", Time(Name(".*(my_pe|n_pes|num_pes)"))),
    ("    shmem_mgmt_query_time", "Query", Time(Name("shmem_(.*_accessible|ptr)"))),
    ("   shmem_comm_time", "Communication", Children),
    ("    shmem_comm_rma_time", "One-sided", Time(Role("rma"))),
    ("    shmem_comm_atomic_time", "Atomic", Time(Role("atomic"))),
    ("    shmem_comm_coll_time", "Collective", Time(COLLECTIVE)),
    ("   shmem_sync_time", "Synchronization", Children),
    ("    shmem_sync_rma_time", "One-sided", Time(Name(".*_wait(_until)?"))),
    ("    shmem_sync_coll_time", "Collective", Time(Role("barrier"))),
    ("    shmem_sync_locking_time", "Locking", Time(Name(".*_lock"))),
    ("   shmem_memory_time", "Memory", Children),
    ("    shmem_memory_mgmt_time", "Management", Time(ALLOCATION)),
    ("    shmem_memory_ordering_time", "Ordering", Time(Name("shmem_fence|shmem_quiet"))),
    ("   shmem_event_time", "Event", Time(Name(".*_event"))),
    ("   shmem_cache_time", "Cache", Time(Name(".*_(cache_.*inv|udcflush.*)"))),
    ("  omp_time", "OpenMP", Children),
    ("   omp_management", "Management", Analysed),
    ("    omp_fork", "Fork", Analysed),
    ("   omp_target_time", "OpenMP Target", Time(All(&[TARGET, Not(&TARGET_KERNEL)]))),
    ("    omp_target_transfer", "Memory management", Time(Any(&[ALLOCATION, Role("data transfer")]))),
    ("    omp_target_kernel_launches", "Kernel launches", Time(Role("wrapper"))),
    ("   omp_synchronization", "Synchronization", Children),
    ("    omp_barrier", "Barrier", Children),
    ("     omp_ebarrier", "Explicit", Time(All(&[OPENMP, Role("barrier")]))),
    ("      omp_ebarrier_wait", "Wait at Barrier", Analysed),
    ("     omp_ibarrier", "Implicit", Time(All(&[OPENMP, Role("implicit barrier")]))),
    ("      omp_ibarrier_wait", "Wait at Barrier", Analysed),
    ("    omp_critical", "Critical", Time(All(&[OPENMP, Role("critical|atomic")]))),
    ("     omp_lock_contention_critical", "Lock Contention", Analysed),
    ("    omp_lock_api", "Lock API", Time(All(&[OPENMP, Name("omp_.*_lock.*")]))),
    ("     omp_lock_contention_api", "Lock Contention", Analysed),
    ("    omp_ordered", "Ordered", Time(All(&[OPENMP, Role("ordered")]))),
    ("    omp_taskwait", "Task Wait", Time(All(&[OPENMP, Role("taskwait")]))),
    ("   omp_flush", "Flush", Time(All(&[OPENMP, Role("flush")]))),
    ("  pthread_time", "POSIX threads", Children),
    ("   pthread_management", "Management", Time(All(&[PTHREAD, Name("pthread_(create|join|detach|cancel|exit)")]))),
    ("    pthread_join_wait", "Wait at Join", Analysed),
    ("   pthread_synchronization", "Synchronization", Children),
    ("    pthread_lock_api", "Mutex", Time(All(&[PTHREAD, Name("pthread_mutex_.*")]))),
    ("     pthread_lock_contention_mutex_lock", "Lock Contention", Analysed),
    ("    pthread_conditional", "Condition", Time(All(&[PTHREAD, Name("pthread_cond_.*")]))),
    ("     pthread_lock_contention_conditional", "Lock Contention", Analysed),
    ("  openacc_time", "OpenACC", Time(Paradigm("openacc"))),
    ("   openacc_setup", "Initialization and Finalization", Time(Name("acc_(init|shutdown)(@.*)?"))),
    ("   openacc_comm", "Memory management", Time(Name("acc_(up|down)load(@.*)?"))),
    ("   openacc_sync", "Synchronization", Time(Name("acc_wait(@.*)?"))),
    ("   openacc_kernel_launches", "Kernel launches", Time(Name("acc_launch_kernel(@.*)?"))),
    ("  opencl_time", "OpenCL", Time(All(&[Paradigm("opencl"), Not(&KERNEL)]))),
    ("   opencl_setup", "General management", Time(All(&[Name("cl.*"), Not(&Any(&[OPENCL_MEMORY, OPENCL_SYNC, OPENCL_LAUNCH]))]))),
    ("   opencl_comm", "Memory management", Time(OPENCL_MEMORY)),
    ("   opencl_sync", "Synchronization", Time(OPENCL_SYNC)),
    ("   opencl_kernel_launches", "Kernel launches", Time(OPENCL_LAUNCH)),
    ("  cuda_time", "CUDA", Time(All(&[Paradigm("cuda"), Not(&KERNEL)]))),
    ("   cuda_setup", "General management", Time(CUDA_SETUP)),
    ("   cuda_comm", "Memory management", Time(CUDA_MEMORY)),
    ("   cuda_sync", "Synchronization", Time(CUDA_SYNC)),
    ("   cuda_kernel_launches", "Kernel launches", Time(CUDA_LAUNCH)),
    ("  hip_time", "HIP", Time(All(&[Paradigm("hip"), Not(&KERNEL)]))),
    ("   hip_stream", "Stream management", Time(Name("hip(Init|SetDevice|(Ext)?Stream(Create|Destroy)).*"))),
    ("   hip_malloc", "Memory allocations", Time(ALLOCATION)),
    ("   hip_memcpy", "Memory transfers", Time(Role("rma|data transfer"))),
    ("   hip_sync", "Synchronization", Time(Any(&[Role("barrier"), Name("hip.*Synchronize")]))),
    ("   hip_kernel_launches", "Kernel launches", Time(Name("hip.*LaunchKernel"))),
    (" overhead", "Overhead", Time(FLUSH)),
    (" omp_idle_threads", "Idle threads", IdleThreads),
    ("  omp_limited_parallelism", "Limited parallelism", LimitedParallelism),
    (" idle_gpus", "Idle GPUs", Time(GPU_IDLE)),
];

const VISITS: &[Row] = &[("visits", "Visits", Stored)];

#[rustfmt::skip]
const BYTES: &[Row] = &[
    ("bytes", "Bytes transferred", Children),
    (" bytes_p2p", "Point-to-point", Children),
    ("  bytes_sent_p2p", "Sent", Count("bytes_sent", All(&[MPI, POINT_TO_POINT]))),
    ("  bytes_received_p2p", "Received", Count("bytes_received", All(&[MPI, POINT_TO_POINT]))),
    (" bytes_coll", "Collective", Children),
    ("  bytes_sent_coll", "Outgoing", Count("bytes_sent", All(&[MPI, COLLECTIVE]))),
    ("  bytes_received_coll", "Incoming", Count("bytes_received", All(&[MPI, COLLECTIVE]))),
    (" bytes_rma", "One-sided", Children),
    ("  bytes_put", "Sent", Stored),
    ("  bytes_get", "Received", Stored),
    (" bytes_other", "Undetermined", Children),
    ("  bytes_sent_other", "Sent", Count("bytes_sent", UNDETERMINED)),
    ("  bytes_received_other", "Received", Count("bytes_received", UNDETERMINED)),
];

#[rustfmt::skip]
const FILE_OPERATIONS: &[Row] = &[
    ("mpi_file_ops", "MPI file operations", Children),
    (" mpi_file_iops", "Individual", Count("visits", All(&[MPI, Any(&[FILE_QUERY, FILE_ALONE])]))),
    ("  mpi_file_irops", "Reads", Count("visits", FILE_READ)),
    ("  mpi_file_iwops", "Writes", Count("visits", FILE_WRITE)),
    (" mpi_file_cops", "Collective", Count("visits", All(&[MPI, Any(&[FILE_SETUP, FILE_TOGETHER])]))),
    ("  mpi_file_crops", "Reads", Count("visits", FILE_READ)),
    ("  mpi_file_cwops", "Writes", Count("visits", FILE_WRITE)),
];

#[rustfmt::skip]
const LOAD: &[Row] = &[
    ("imbalance", "Computational imbalance", Imbalance(Part::Any)),
    (" imbalance_above", "Overload", Imbalance(Part::Above)),
    ("  imbalance_above_single", "Single participant", Imbalance(Part::OnlyVisitor)),
    (" imbalance_below", "Underload", Imbalance(Part::Below)),
    ("  imbalance_below_bypass", "Non-participation", Imbalance(Part::NoVisit)),
    ("   imbalance_below_singularity", "Singularity", Imbalance(Part::BesideOnlyVisitor)),
];

#[rustfmt::skip]
const OPERATIONS: &[Row] = &[
    ("syncs", "MPI synchronizations", Children),
    (" syncs_p2p", "Point-to-point", Children),
    ("  syncs_send", "Sends", Analysed),
    ("   mpi_slr_count", "Late Receivers", Analysed),
    ("  syncs_recv", "Receives", Analysed),
    ("   mpi_sls_count", "Late Senders", Analysed),
    ("    mpi_slswo_count", "Messages in Wrong Order", Analysed),
    (" syncs_coll", "Collective", Analysed),
    (" syncs_rma", "One-sided", Children),
    ("  syncs_rma_active", "Active target", Count("visits", All(&[MPI, ACTIVE_TARGET]))),
    ("  syncs_rma_passive", "Passive target", Count("visits", All(&[MPI, PASSIVE_TARGET]))),
    ("mpi_rma_pairsync_count", "MPI pair-wise one-sided synchronizations", Analysed),
    (" mpi_rma_pairsync_unneeded_count", "Unneeded synchronizations", Analysed),
    ("comms", "MPI communications", Children),
    (" comms_p2p", "Point-to-point", Children),
    ("  comms_send", "Sends", Analysed),
    ("   mpi_clr_count", "Late Receivers", Analysed),
    ("  comms_recv", "Receives", Analysed),
    ("   mpi_cls_count", "Late Senders", Analysed),
    ("    mpi_clswo_count", "Messages in Wrong Order", Analysed),
    (" comms_coll", "Collective", Children),
    ("  comms_cxch", "Exchange", Analysed),
    ("  comms_csrc", "As source", Analysed),
    ("  comms_cdst", "As destination", Analysed),
    (" comms_rma", "One-sided", Children),
    ("  comms_rma_puts", "Puts", Count("visits", All(&[MPI, Name("MPI_Put|MPI_Rput")]))),
    ("  comms_rma_gets", "Gets", Count("visits", All(&[MPI, Name("MPI_Get|MPI_Rget")]))),
    ("  comms_rma_atomics", "Atomics", Count("visits", All(&[MPI, Role("atomic")]))),
];

#[rustfmt::skip]
const TRACE_BYTES: &[Row] = &[
    ("bytes", "MPI bytes transferred", Children),
    (" bytes_p2p", "Point-to-point", Children),
    ("  bytes_sent", "Sent", Stored),
    ("  bytes_rcvd", "Received", Analysed),
    (" bytes_coll", "Collective", Children),
    ("  bytes_cout", "Outgoing", Analysed),
    ("  bytes_cin", "Incoming", Analysed),
    (" bytes_rma", "One-sided", Children),
    ("  bytes_put", "Sent", Stored),
    ("  bytes_get", "Received", Stored),
];

#[rustfmt::skip]
const CAUSES: &[Row] = &[
    // Not below `time`, because it occurs in the calls of several paradigms.
    ("gpu_wait", "Wait for GPU", Analysed),
    ("delay", "Delay costs", Children),
    (" delay_mpi", "MPI", Children),
    ("  delay_p2p", "Point-to-point", Children),
    ("   delay_latesender_aggregate", "Late Sender", Children),
    ("    delay_latesender", "Short-term", Analysed),
    ("    delay_latesender_longterm", "Long-term", Analysed),
    ("   delay_latereceiver_aggregate", "Late Receiver", Children),
    ("    delay_latereceiver", "Short-term", Analysed),
    ("    delay_latereceiver_longterm", "Long-term", Analysed),
    ("  delay_collective", "Collective", Children),
    ("   delay_barrier_aggregate", "Wait at Barrier", Children),
    ("    delay_barrier", "Short-term", Analysed),
    ("    delay_barrier_longterm", "Long-term", Analysed),
    ("   delay_n2n_aggregate", "Wait at N x N", Children),
    ("    delay_n2n", "Short-term", Analysed),
    ("    delay_n2n_longterm", "Long-term", Analysed),
    ("   delay_12n_aggregate", "Late Broadcast", Children),
    ("    delay_12n", "Short-term", Analysed),
    ("    delay_12n_longterm", "Long-term", Analysed),
    (" delay_omp", "OpenMP", Children),
    ("  delay_ompbarrier_aggregate", "Wait at Barrier", Children),
    ("   delay_ompbarrier", "Short-term", Analysed),
    ("   delay_ompbarrier_longterm", "Long-term", Analysed),
    ("  delay_ompidle_aggregate", "Idleness delay costs", Children),
    ("   delay_ompidle", "Short-term", Analysed),
    ("   delay_ompidle_longterm", "Long-term", Analysed),
    (" delay_other_aggregate", "Other", Children),
    ("  delay_other", "Short-term", Analysed),
    ("  delay_other_longterm", "Long-term", Analysed),
    ("waitstates_propagating_vs_terminal", "MPI point-to-point wait states (propagating vs. terminal)", Children),
    (" mpi_wait_propagating", "Propagating wait states", Children),
    ("  mpi_wait_propagating_ls", "Late Sender", Analysed),
    ("  mpi_wait_propagating_lr", "Late Receiver", Analysed),
    (" mpi_wait_terminal", "Terminal wait states", Children),
    ("  mpi_wait_terminal_ls", "Late Sender", Difference("mpi_latesender", "mpi_wait_propagating_ls")),
    ("  mpi_wait_terminal_lr", "Late Receiver", Difference("mpi_latereceiver", "mpi_wait_propagating_lr")),
    ("waitstates_direct_vs_indirect", "MPI point-to-point wait states (direct vs. indirect)", Children),
    (" mpi_wait_direct", "Direct wait states", Children),
    ("  mpi_wait_direct_latesender", "Late Sender", Difference("mpi_latesender", "mpi_wait_indirect_latesender")),
    ("  mpi_wait_direct_latereceiver", "Late Receiver", Difference("mpi_latereceiver", "mpi_wait_indirect_latereceiver")),
    (" mpi_wait_indirect", "Indirect wait states", Children),
    ("  mpi_wait_indirect_latesender", "Late Sender", Analysed),
    ("  mpi_wait_indirect_latereceiver", "Late Receiver", Analysed),
    ("critical_path", "Critical path", Analysed),
    (" critical_path_imbalance", "Imbalance", CriticalImbalance),
    ("performance_impact", "Performance impact", Children),
    (" performance_impact_criticalpath", "Critical-path activities", Children),
    ("  critical_path_activities", "Activity impact", Analysed),
    ("  critical_imbalance_impact", "Imbalance impact", Analysed),
    ("   intra_partition_imbalance", "Intra-partition imbalance", Remainder),
    ("   inter_partition_imbalance", "Inter-partition imbalance", Analysed),
    (" non_critical_path_activities", "Non-critical-path activities", Analysed),
];
