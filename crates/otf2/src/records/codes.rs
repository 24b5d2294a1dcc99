//! Enumerations and sets of flags. They are open, because later versions of OTF2 add values.

use std::fmt;

use crate::print::{Names, Show};
use crate::read::Translate;
use crate::wire::stored_as_content;

macro_rules! number_type {
    ($(#[$doc:meta])* $name:ident($number:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);

        stored_as_content!($name);
        impl Translate for $name {}

        impl Show for $name {
            fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result {
                names.write_code(self, out)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, out)
            }
        }
    };
}

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident { $($code:ident = $value:literal),* })*) => {$(
        number_type!($(#[$doc])* $name(u8));

        impl $name {
            $(pub const $code: Self = Self($value);)*
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                match self.0 {
                    $($value => out.write_str(stringify!($code)),)*
                    other => write!(out, "INVALID <{other}>"),
                }
            }
        }
    )*};
}

macro_rules! flags {
    ($($name:ident { $($flag:ident = $bit:literal),* })*) => {$(
        number_type!($name(u32));

        impl $name {
            pub const NONE: Self = Self(0);
            $(pub const $flag: Self = Self(1 << $bit);)*

            pub fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                write_flags(out, self.0, &[$((Self::$flag.0, stringify!($flag))),*])
            }
        }
    )*};
}

fn write_flags(out: &mut fmt::Formatter, mut bits: u32, known: &[(u32, &str)]) -> fmt::Result {
    if bits == 0 {
        return out.write_str("NONE");
    }
    let mut before = "{";
    for &(flag, name) in known {
        if bits & flag != 0 {
            write!(out, "{before}{name}")?;
            before = ", ";
            bits &= !flag;
        }
    }
    if bits != 0 {
        write!(out, "{before}INVALID <{bits:#x}>")?;
    }
    out.write_str("}")
}

codes! {
    Base { BINARY = 0, DECIMAL = 1 }
    CartPeriodicity { FALSE = 0, TRUE = 1 }
    CollectiveOp {
        BARRIER = 0, BCAST = 1, GATHER = 2, GATHERV = 3, SCATTER = 4, SCATTERV = 5, ALLGATHER = 6,
        ALLGATHERV = 7, ALLTOALL = 8, ALLTOALLV = 9, ALLTOALLW = 10, ALLREDUCE = 11, REDUCE = 12,
        REDUCE_SCATTER = 13, SCAN = 14, EXSCAN = 15, REDUCE_SCATTER_BLOCK = 16, CREATE_HANDLE = 17,
        DESTROY_HANDLE = 18, ALLOCATE = 19, DEALLOCATE = 20, CREATE_HANDLE_AND_ALLOCATE = 21,
        DESTROY_HANDLE_AND_DEALLOCATE = 22
    }
    GroupType {
        UNKNOWN = 0, LOCATIONS = 1, REGIONS = 2, METRIC = 3, COMM_LOCATIONS = 4, COMM_GROUP = 5,
        COMM_SELF = 6
    }
    InterruptGeneratorMode { TIME = 0, COUNT = 1 }
    IoAccessMode {
        READ_ONLY = 0, WRITE_ONLY = 1, READ_WRITE = 2, EXECUTE_ONLY = 3, SEARCH_ONLY = 4
    }
    IoOperationMode { READ = 0, WRITE = 1, FLUSH = 2 }
    IoParadigmClass { SERIAL = 0, PARALLEL = 1 }
    IoParadigmProperty { VERSION = 0 }
    IoSeekOption { FROM_START = 0, FROM_CURRENT = 1, FROM_END = 2, DATA = 3, HOLE = 4 }
    LocationGroupType { UNKNOWN = 0, PROCESS = 1, ACCELERATOR = 2 }
    LocationType { UNKNOWN = 0, CPU_THREAD = 1, ACCELERATOR_STREAM = 2, METRIC = 3 }
    LockType { EXCLUSIVE = 0, SHARED = 1 }
    /// The kinds of id that a location may number in its own way.
    MappingType {
        STRING = 0, ATTRIBUTE = 1, LOCATION = 2, REGION = 3, GROUP = 4, METRIC = 5, COMM = 6,
        PARAMETER = 7, RMA_WIN = 8, SOURCE_CODE_LOCATION = 9, CALLING_CONTEXT = 10,
        INTERRUPT_GENERATOR = 11, IO_FILE = 12, IO_HANDLE = 13, LOCATION_GROUP = 14
    }
    MeasurementMode { ON = 1, OFF = 2 }
    MetricMode {
        ACCUMULATED_START = 0x00, ACCUMULATED_POINT = 0x10, ACCUMULATED_LAST = 0x20,
        ACCUMULATED_NEXT = 0x30, ABSOLUTE_POINT = 0x11, ABSOLUTE_LAST = 0x21, ABSOLUTE_NEXT = 0x31,
        RELATIVE_POINT = 0x12, RELATIVE_LAST = 0x22, RELATIVE_NEXT = 0x32
    }
    MetricOccurrence { SYNCHRONOUS_STRICT = 0, SYNCHRONOUS = 1, ASYNCHRONOUS = 2 }
    MetricScope { LOCATION = 0, LOCATION_GROUP = 1, SYSTEM_TREE_NODE = 2, GROUP = 3 }
    MetricType { OTHER = 0, PAPI = 1, RUSAGE = 2, USER = 3 }
    /// OTF2 3.0 does not know `OPENMP_TARGET`.
    Paradigm {
        UNKNOWN = 0, USER = 1, COMPILER = 2, OPENMP = 3, MPI = 4, CUDA = 5, MEASUREMENT_SYSTEM = 6,
        PTHREAD = 7, HMPP = 8, OMPSS = 9, HARDWARE = 10, GASPI = 11, UPC = 12, SHMEM = 13,
        WINTHREAD = 14, QTTHREAD = 15, ACETHREAD = 16, TBBTHREAD = 17, OPENACC = 18, OPENCL = 19,
        MTAPI = 20, SAMPLING = 21, NONE = 22, HIP = 23, KOKKOS = 24, OPENMP_TARGET = 25
    }
    ParadigmClass { PROCESS = 0, THREAD_FORK_JOIN = 1, THREAD_CREATE_WAIT = 2, ACCELERATOR = 3 }
    /// The templates are strings; `RMA_ONLY` is a `Value::U8` of 0 or 1.
    ParadigmProperty { COMM_NAME_TEMPLATE = 0, RMA_WIN_NAME_TEMPLATE = 1, RMA_ONLY = 2 }
    ParameterType { STRING = 0, INT64 = 1, UINT64 = 2 }
    RecorderKind { UNKNOWN = 0, ABSTRACT = 1, CPU = 2, GPU = 3 }
    /// OTF2 3.0 does not know `CANCEL` and `KERNEL`.
    RegionRole {
        UNKNOWN = 0, FUNCTION = 1, WRAPPER = 2, LOOP = 3, CODE = 4, PARALLEL = 5, SECTIONS = 6,
        SECTION = 7, WORKSHARE = 8, SINGLE = 9, SINGLE_SBLOCK = 10, MASTER = 11, CRITICAL = 12,
        CRITICAL_SBLOCK = 13, ATOMIC = 14, BARRIER = 15, IMPLICIT_BARRIER = 16, FLUSH = 17,
        ORDERED = 18, ORDERED_SBLOCK = 19, TASK = 20, TASK_CREATE = 21, TASK_WAIT = 22,
        COLL_ONE2ALL = 23, COLL_ALL2ONE = 24, COLL_ALL2ALL = 25, COLL_OTHER = 26, FILE_IO = 27,
        POINT2POINT = 28, RMA = 29, DATA_TRANSFER = 30, ARTIFICIAL = 31, THREAD_CREATE = 32,
        THREAD_WAIT = 33, TASK_UNTIED = 34, ALLOCATE = 35, DEALLOCATE = 36, REALLOCATE = 37,
        FILE_IO_METADATA = 38, CANCEL = 39, KERNEL = 40
    }
    RmaAtomicType {
        ACCUMULATE = 0, INCREMENT = 1, TEST_AND_SET = 2, COMPARE_AND_SWAP = 3, SWAP = 4,
        FETCH_AND_ADD = 5, FETCH_AND_INCREMENT = 6, FETCH_AND_ACCUMULATE = 7
    }
    RmaSyncType { MEMORY = 0, NOTIFY_IN = 1, NOTIFY_OUT = 2 }
    SystemTreeDomain {
        MACHINE = 0, SHARED_MEMORY = 1, NUMA = 2, SOCKET = 3, CACHE = 4, CORE = 5, PU = 6,
        ACCELERATOR_DEVICE = 7, NETWORKING_DEVICE = 8
    }
    /// The type of an attribute, a property or a metric.
    Type {
        NONE = 0, UINT8 = 1, UINT16 = 2, UINT32 = 3, UINT64 = 4, INT8 = 5, INT16 = 6, INT32 = 7,
        INT64 = 8, FLOAT = 9, DOUBLE = 10, STRING = 11, ATTRIBUTE = 12, LOCATION = 13, REGION = 14,
        GROUP = 15, METRIC = 16, COMM = 17, PARAMETER = 18, RMA_WIN = 19, SOURCE_CODE_LOCATION = 20,
        CALLING_CONTEXT = 21, INTERRUPT_GENERATOR = 22, IO_FILE = 23, IO_HANDLE = 24,
        LOCATION_GROUP = 25
    }
}

// The numbers are bit positions.
flags! {
    CommFlags { CREATE_DESTROY_EVENTS = 0 }
    GroupFlags { GLOBAL_MEMBERS = 0 }
    IoCreationFlags {
        CREATE = 0, TRUNCATE = 1, DIRECTORY = 2, EXCLUSIVE = 3, NO_CONTROLLING_TERMINAL = 4,
        NO_FOLLOW = 5, PATH = 6, TEMPORARY_FILE = 7, LARGEFILE = 8, NO_SEEK = 9, UNIQUE = 10
    }
    IoHandleFlags { PRE_CREATED = 0, ALL_PROXY = 1 }
    IoOperationFlags { NON_BLOCKING = 0, COLLECTIVE = 1 }
    IoParadigmFlags { OS = 0 }
    IoStatusFlags {
        CLOSE_ON_EXEC = 0, APPEND = 1, NON_BLOCKING = 2, ASYNC = 3, SYNC = 4, DATA_SYNC = 5,
        AVOID_CACHING = 6, NO_ACCESS_TIME = 7, DELETE_ON_CLOSE = 8
    }
    RegionFlags { DYNAMIC = 0, PHASE = 1 }
    RmaSyncLevel { PROCESS = 0, MEMORY = 1 }
    RmaWinFlags { CREATE_DESTROY_EVENTS = 0 }
}
