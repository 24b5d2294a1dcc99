//! The kinds of findings. A new one is a row here, and the function that the row names.

use cubex::ReadError;
use serde::{Deserialize, Serialize};

use super::{Candidate, Case, devices, ranks, threads};

type Detector = fn(&Case) -> Result<Vec<Candidate>, ReadError>;

macro_rules! kinds {
    ($($kind:ident $title:literal $(shown by $metric:literal)? $(found by $detector:path)?
        => $advice:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum FindingKind {
            $($kind,)*
        }

        impl FindingKind {
            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$kind => $title,)*
                }
            }

            /// The unique name of a metric that shows it better than time does.
            pub fn metric(self) -> Option<&'static str> {
                match self {
                    $(Self::$kind => None$(.or(Some($metric)))?,)*
                }
            }

            pub(super) fn advice(self) -> &'static str {
                match self {
                    $(Self::$kind => $advice,)*
                }
            }
        }

        pub(super) const DETECTORS: &[Detector] = &[$($($detector,)?)*];
    };
}

// A row without `found by` shares the detector above it, which tells those kinds apart.
kinds! {
    Imbalance "Load imbalance" found by ranks::candidates
        => "split that work more evenly, or synchronise less often so that it evens out";
    LateSender "Late sender" shown by "mpi_latesender"
        => "send before that work or share it out; or post MPI_Irecv early and compute meanwhile";
    LateReceiver "Late receiver" shown by "mpi_latereceiver"
        => "post the receive earlier with MPI_Irecv, or send with MPI_Isend";
    Pipeline "Serialised pipeline" shown by "mpi_latesender"
        => "pass on smaller pieces so that the stages overlap, or start all sends and receives \
            before waiting for any";
    TinyMessages "Many tiny messages" shown by "visits"
        => "pack the values for one partner into one message, or use a collective";
    Communication "Costly communication"
        => "send less or less often, overlap it with computation, and check the ranks' placement";
    ThreadImbalance "Imbalance between threads" found by threads::candidates
        => "share the work more evenly, as schedule(dynamic) does, and give each thread a core";
    ThreadOverhead "Short parallel regions" shown by "visits"
        => "join neighbouring regions or tasks into larger ones, or use fewer threads";
    LockContention "Lock contention"
        => "hold the lock for less, split it, or collect per thread and combine at the end";
    SerialPhase "Serial phase"
        => "parallelise that code, or overlap it with other work";
    IdleGpu "Idle GPU" found by devices::idle_gpu
        => "move that work to the GPU, or queue kernels on streams ahead of it; batch short kernels";
    Io "Slow I/O" found by devices::io
        => "read and write less often and in larger blocks, collectively or in the background";
}
