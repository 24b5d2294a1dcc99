//! Every variable, one row each.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::Support::{Active, Inert, Missing};
use crate::value::Kind::{self, Choice, Interval, Number, Path, Size, Switch, Text};
use crate::value::{Field, Set};
use crate::{Reading, Setting};

/// A row is `NAME: kind = default, support, help;`. One that ends in `=> field: Type` also becomes
/// a field of `Settings`.
macro_rules! settings {
    ($($name:ident: $kind:ident = $default:literal, $support:expr, $help:literal
        $(=> $field:ident: $type:ty)?;)*) => {
        /// Every variable that is read.
        pub static SETTINGS: &[Setting] = &[$(Setting {
            name: concat!("SCOREP_", stringify!($name)),
            kind: $kind,
            default: $default,
            support: $support,
            help: $help,
        }),*];

        /// The settings of one run.
        #[derive(Clone, Debug)]
        pub struct Settings {
            $($(#[doc = $help] pub $field: $type,)?)*
            pub(crate) readings: Vec<Reading>,
            pub(crate) unknown: BTreeMap<String, OsString>,
        }

        impl Settings {
            pub(crate) fn from_readings(readings: Vec<Reading>) -> Self {
                Self {
                    $($($field: field(&readings, concat!("SCOREP_", stringify!($name))),)?)*
                    readings,
                    unknown: BTreeMap::new(),
                }
            }
        }
    };
}

fn field<T: Field>(readings: &[Reading], name: &str) -> T {
    let reading = readings.iter().find(|reading| reading.setting.name == name);
    reading.and_then(|it| T::from_value(&it.value)).expect("a row's kind gives its field's type")
}

settings! {
    ENABLE_PROFILING: Switch = "true", Active,
        "Write the call-path profile." => enable_profiling: bool;
    EXPERIMENT_DIRECTORY: Path = "", Active,
        "Where the results go. Empty: a new directory named `scorep-<date>_<time>_<number>`."
        => experiment_directory: Option<PathBuf>;
    OVERWRITE_EXPERIMENT_DIRECTORY: Switch = "true", Active,
        "If the named directory exists, rename the old one. False: stop at start-up."
        => overwrite_experiment_directory: bool;
    FORCE_CFG_FILES: Switch = "true", Active,
        "Make the directory even when nothing is recorded." => force_cfg_files: bool;
    FILTERING_FILE: Path = "", Active,
        "A filter file that says which functions to leave out." => filtering_file: Option<PathBuf>;
    SELECTIVE_CONFIG_FILE: Path = "", Active,
        "A file that picks the visits of user regions to record; nothing else is recorded."
        => selective_config_file: Option<PathBuf>;
    TOPOLOGY_USER: Switch = "true", Active,
        "Record the grids that the program defines with the user API." => topology_user: bool;
    THROTTLE: Switch = "on", Active,
        "Stop recording tiny functions that are called very often. `off` records every call."
        => throttle: bool;
    CHECKPOINT_INTERVAL: Interval = "5m", Active,
        "The longest time between two checkpoints, which are what a killed run leaves."
        => checkpoint_interval: Option<Duration>;
    QUIET: Switch = "false", Active, "Omit the line that ends a run." => quiet: bool;
    VERBOSE: Switch = "false", Active, "Report progress on standard error." => verbose: bool;
    RUN_PROGRAM: Path = "", Active,
        "Under `scorep-run`, measure only the programs with this file name." => run_program: Option<PathBuf>;
    RUN_WITH: RUN_PARADIGMS = "no", Active,
        "What `scorep-run` records even if the program has not loaded it at start-up.";
    RUN_WITHOUT: RUN_PARADIGMS = "no", Active, "What `scorep-run` does not record.";
    MACHINE_NAME: Text = "Linux", Active,
        "The name of the root of the system tree." => machine_name: String;
    EXECUTABLE: Path = "", Active,
        "The program's path, for when the system does not tell." => executable: Option<PathBuf>;
    TIMER: TIMERS = "tsc", Active,
        "The clock. `tsc` gives way to `clock_gettime` where the cycle counter is unsteady."
        => timer: &'static str;
    PROFILING_BASE_NAME: Text = "profile", Active,
        "The profile's file name, without `.cubex`." => profiling_base_name: String;
    PROFILING_MAX_CALLPATH_DEPTH: Number = "100", Active,
        "Calls nested deeper than this are folded into one node."
        => profiling_max_callpath_depth: u64;
    PROFILING_MAX_CALLPATHS: Number = "250000", Active,
        "Once a thread has this many call paths, calls on new ones are folded."
        => profiling_max_callpaths: u64;
    MPI_ENABLE_GROUPS: MPI_GROUPS = "default", Active,
        "The groups of MPI calls to record." => mpi_enable_groups: Set;
    MPI_ROLL_CALL: Number = "10", Active,
        "Seconds to wait in `MPI_Init` for ranks that may not be instrumented. 0: assume that all are."
        => mpi_roll_call: u64;
    ENABLE_TRACING: Switch = "false", Active,
        "Write an OTF2 trace." => enable_tracing: bool;
    CUDA_ENABLE: CUDA = "yes", Active, "What to record of CUDA." => cuda_enable: Set;
    CUPTI_LIBRARY: Path = "", Active,
        "The CUPTI to load. Empty: that of the program's toolkit, `CUDA_HOME` or the loader's path."
        => cupti_library: Option<PathBuf>;
    CUDA_SAVE_BUFFERS: Path = "", Active,
        "A directory in which each process also saves CUPTI's raw records."
        => cuda_save_buffers: Option<PathBuf>;
    ENABLE_UNWINDING: Switch = "false", Active,
        "Find call paths by unwinding the stack, at samples and intercepted calls, and not by probes."
        => enable_unwinding: bool;
    SAMPLING_EVENTS: Text = "perf_cycles@10000000", Active,
        "With unwinding, what triggers a sample: `perf_<event>@N`, `PAPI_<preset>@N` or `timer@<microseconds>`. Empty: nothing."
        => sampling_events: String;
    SAMPLING_SEP: Text = ",", Active,
        "Separators in `SCOREP_SAMPLING_EVENTS`." => sampling_sep: String;
    TRACING_CONVERT_CALLING_CONTEXT_EVENTS: Switch = "false", Active,
        "With unwinding, write enter and leave records in place of calling contexts."
        => tracing_convert_calling_context_events: bool;
    PROFILING_FORMAT: FORMATS = "default", Missing("profile formats other than cube4"),
        "The profile's format.";
    METRIC_PAPI: Text = "", Active, "PAPI counters to read on every thread." => metric_papi: String;
    METRIC_PAPI_PER_PROCESS: Text = "", Active,
        "PAPI counters to read on the main thread only." => metric_papi_per_process: String;
    PAPI_LIBRARY: Path = "", Active,
        "The PAPI to load. Empty: the one on the loader's path." => papi_library: Option<PathBuf>;
    METRIC_PERF: Text = "", Active, "Perf events to count for every thread." => metric_perf: String;
    METRIC_PERF_PER_PROCESS: Text = "", Active,
        "Perf events to count for the whole process." => metric_perf_per_process: String;
    METRIC_RUSAGE: Text = "", Active,
        "Fields of `getrusage` to read for every thread, or `all`." => metric_rusage: String;
    METRIC_RUSAGE_PER_PROCESS: Text = "", Active,
        "Fields of `getrusage` to read for the whole process." => metric_rusage_per_process: String;
    METRIC_PLUGINS: Text = "", Active,
        "Libraries that supply counters. `SCOREP_METRIC_<NAME>` lists the events of each."
        => metric_plugins: String;
    METRIC_PAPI_SEP: Text = ",", Active, "Separators in the lists of PAPI counters." => metric_papi_sep: String;
    METRIC_PERF_SEP: Text = ",", Active, "Separators in the lists of perf events." => metric_perf_sep: String;
    METRIC_RUSAGE_SEP: Text = ",", Active,
        "Separators in the lists of `getrusage` fields." => metric_rusage_sep: String;
    METRIC_PLUGINS_SEP: Text = ",", Active,
        "Separators in `SCOREP_METRIC_PLUGINS` and in the plug-ins' lists." => metric_plugins_sep: String;
    SUBSTRATE_PLUGINS: Text = "", Missing("substrate plug-ins"), "Libraries that consume events.";
    LIBWRAP_ENABLE: Text = "", Missing("library wrapping"), "Library wrappers to load.";
    MEMORY_RECORDING: Switch = "false", Active,
        "Record `malloc`, `new` and their kin, with leaks and the high-water mark." => memory_recording: bool;
    MPI_MEMORY_RECORDING: Switch = "false", Missing("recording of MPI's memory"), "Track `MPI_Alloc_mem`.";
    SHMEM_MEMORY_RECORDING: Switch = "false", Missing("SHMEM"),
        "Track SHMEM allocations.";
    IO_POSIX: Switch = "false", Active, "Record POSIX and C library I/O." => io_posix: bool;
    HIP_ENABLE: HIP = "yes", Missing("HIP"), "What to record of HIP.";
    OPENACC_ENABLE: OPENACC = "no", Active, "What to record of OpenACC." => openacc_enable: Set;
    OPENCL_ENABLE: OPENCL = "no", Missing("OpenCL"), "What to record of OpenCL.";
    KOKKOS_ENABLE: KOKKOS = "yes", Active, "What to record of Kokkos." => kokkos_enable: Set;
    PTHREAD_ENABLE: PTHREAD = "yes", Active,
        "Which POSIX thread calls to record. Functions are measured on all threads in any case." => pthread_enable: Set;
    OPENMP_TARGET_ENABLE: OPENMP_TARGET = "yes", Missing("OpenMP offloading"),
        "What to record of OpenMP offloading.";
    TOTAL_MEMORY: Size = "16000k", Active,
        "How much of the trace a process holds before it starts writing. It is no limit." => total_memory: u64;
    PAGE_SIZE: Size = "8k", Inert, "The unit of allocation.";
    PROFILING_ENABLE_CLUSTERING: Switch = "true", Inert,
        "Merge similar iterations of a dynamic region.";
    PROFILING_CLUSTER_COUNT: Size = "64", Inert, "The most clusters of iterations.";
    PROFILING_CLUSTERING_MODE: CLUSTERING_MODES = "subtree", Inert,
        "When iterations count as similar.";
    PROFILING_CLUSTERED_REGION: Text = "", Inert, "The region whose iterations are merged.";
    PROFILING_TASK_EXCHANGE_NUM: Size = "1K", Inert, "Tunes the reuse of task records.";
    PROFILING_ENABLE_CORE_FILES: Switch = "false", Inert, "Dump the profile's state on an error.";
    TRACING_USE_SION: Switch = "false", Inert, "Pack trace files with SIONlib.";
    TRACING_MAX_PROCS_PER_SION_FILE: Size = "1K", Inert, "Processes per SIONlib file.";
    LIBWRAP_PATH: Text = "", Inert, "Where library wrappers are found.";
    SUBSTRATE_PLUGINS_SEP: Text = ",", Inert, "Separators in `SCOREP_SUBSTRATE_PLUGINS`.";
    LIBWRAP_ENABLE_SEP: Text = ",", Inert, "Separators in `SCOREP_LIBWRAP_ENABLE`.";
    MPI_MAX_COMMUNICATORS: Number = "50", Inert, "A limit on live MPI communicators.";
    MPI_MAX_GROUPS: Number = "50", Inert, "A limit on live MPI groups.";
    MPI_MAX_WINDOWS: Number = "50", Inert, "A limit on live MPI windows.";
    MPI_MAX_EPOCHS: Number = "50", Inert, "A limit on live MPI epochs.";
    CUDA_BUFFER: Size = "1M", Inert, "The buffer for CUDA records.";
    CUDA_BUFFER_CHUNK: Size = "8k", Inert, "A chunk of that buffer.";
    HIP_ACTIVITY_BUFFER_SIZE: Size = "1M", Inert, "The buffer for HIP records.";
    OPENCL_BUFFER_QUEUE: Size = "8k", Inert, "The buffer of each OpenCL queue.";
    OPENMP_TARGET_BUFFER_CHUNK_SIZE: Size = "8k", Inert, "A chunk of offloading records.";
    OPENMP_TARGET_DEVICE_TRACING_ENABLE: Switch = "true", Inert,
        "Record the device's side of offloading.";
    TOPOLOGY_PLATFORM: Switch = "true", Inert, "Record the hardware's grid.";
    TOPOLOGY_PROCESS: Switch = "true", Inert, "Record the grid of processes and threads.";
    TOPOLOGY_MPI: Switch = "true", Inert, "Record Cartesian MPI communicators.";
    DEBUG_UNIFY: Switch = "true", Inert, "Debug the merging of definitions.";
}

const TIMERS: Kind = Choice(&["tsc", "clock_gettime", "gettimeofday"]);
const FORMATS: Kind = Choice(&["default|cube4", "cube_tuple", "tau_snapshot"]);
const CLUSTERING_MODES: Kind = Choice(&[
    "none|0",
    "subtree|1",
    "subtree_visits|2",
    "mpi|3",
    "mpi_visits|4",
    "mpi_visits_all|5",
]);

const RUN_PARADIGMS: Kind = Kind::Set { members: scorep_paradigm::OPTIONAL, shorthands: &[] };
const ALL_MPI_GROUPS: &str =
    "cg coll env err ext io misc p2p perf rma spawn topo type xnonblock xreqtest";
const MPI_GROUPS: Kind = Kind::Set {
    members: ALL_MPI_GROUPS,
    shorthands: &[("all", ALL_MPI_GROUPS), ("default", "cg coll env io p2p rma topo xnonblock")],
};
const CUDA: Kind = Kind::Set {
    members: "runtime driver kernel kernel_serial kernel_counter kernel_callsite memcpy sync \
              idle pure_idle gpumemusage references dontflushatexit flushatexit",
    shorthands: &[(
        "default|yes|1",
        "driver kernel kernel_counter kernel_callsite memcpy idle sync gpumemusage references",
    )],
};
const HIP: Kind = Kind::Set {
    members: "api kernel kernel_callsite malloc memcpy sync user",
    shorthands: &[("default|yes|true|1", "api kernel kernel_callsite malloc memcpy sync")],
};
const OPENACC: Kind = Kind::Set {
    members: "regions wait enqueue device_alloc kernel_properties variable_names",
    shorthands: &[("default|yes|1", "regions wait enqueue")],
};
const OPENCL: Kind = Kind::Set {
    members: "api kernel memcpy",
    shorthands: &[("default|yes|true|1", "api kernel memcpy")],
};
const PTHREAD: Kind =
    Kind::Set { members: "threads locks", shorthands: &[("default|yes|1", "threads locks")] };
const KOKKOS: Kind = Kind::Set {
    members: "regions user malloc memcpy",
    shorthands: &[("default|yes|1", "regions user malloc")],
};
const OPENMP_TARGET: Kind =
    Kind::Set { members: "kernel memory", shorthands: &[("default|yes|1", "kernel memory")] };
