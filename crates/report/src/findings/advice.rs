//! What to try against each kind of loss.

use crate::FindingKind::{self, *};

pub fn for_kind(kind: FindingKind, is_traced: bool) -> &'static str {
    match kind {
        Imbalance => "split that work more evenly, or synchronise less often so that it evens out",
        LateSender => {
            "send before that work or share it out; or post MPI_Irecv early and compute meanwhile"
        }
        LateReceiver => "post the receive earlier with MPI_Irecv, or send with MPI_Isend",
        Pipeline => {
            "pass on smaller pieces so that the stages overlap, or start all sends and receives \
             before waiting for any"
        }
        TinyMessages => "pack the values for one partner into one message, or use a collective",
        LockContention => {
            "hold the lock for less, split it, or collect per thread and combine at the end"
        }
        SerialPhase => "parallelise that code, or overlap it with other work",
        IdleGpu => {
            "move that work to the GPU, or queue kernels on streams ahead of it; batch short kernels"
        }
        ThreadImbalance => {
            "share the work more evenly, as schedule(dynamic) does, and give each thread a core"
        }
        ThreadOverhead => {
            "join neighbouring regions or tasks into larger ones, or use fewer threads"
        }
        Communication if is_traced => {
            "send less or less often, overlap it with computation, and check the ranks' placement"
        }
        Communication => "run with SCOREP_ENABLE_TRACING=true, which tells waiting from transfer",
        Io => "read and write less often and in larger blocks, collectively or in the background",
    }
}
