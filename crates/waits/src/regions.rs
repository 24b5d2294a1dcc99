//! What a region means to the analysis.

use otf2::{Definitions, Paradigm, RegionRole, definitions};

/// Regions that the analysis adds, with ids that no trace uses.
pub(crate) const PROGRAM: u32 = u32::MAX - 1;
pub(crate) const THREADS: u32 = u32::MAX - 2;
pub(crate) const TASKS: u32 = u32::MAX - 3;
pub(crate) const KERNELS: u32 = u32::MAX - 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Plain,
    /// A function that was found on the stack.
    Sampled,
    Artificial,
    Parallel,
    ExplicitBarrier,
    ImplicitBarrier,
    Critical,
    Condition,
    /// A host call that returns only when work on the GPU has ended.
    DeviceSync,
    /// An MPI call of none of the kinds that follow it.
    Mpi,
    Init,
    Finalize,
    /// A send that may wait for its receive.
    BlockingSend,
    Wait,
    /// Looks, and never waits.
    Test,
    Neighbours,
    Start,
    Complete,
    Post,
    WindowWait,
    WindowTest,
}

impl Kind {
    pub fn is_mpi(self) -> bool {
        self >= Self::Mpi
    }

    /// Whether all of a visit's time must stay in it, since a wait is taken off that.
    pub fn may_wait(self) -> bool {
        use Kind::*;
        self.is_mpi() || matches!(self, ExplicitBarrier | ImplicitBarrier | Condition | DeviceSync)
    }

    pub fn of(region: &definitions::Region, definitions: &Definitions) -> Self {
        let name = definitions.text(region.name);
        let name = name.split_once('@').map_or(name, |(name, _place)| name.trim_end());
        match region.paradigm {
            _ if region.role == RegionRole::ARTIFICIAL => Self::Artificial,
            Paradigm::SAMPLING => Self::Sampled,
            Paradigm::MPI => Self::of_mpi(name.strip_suffix("_c").unwrap_or(name)),
            // By name, since a taskgroup has the role of a barrier too.
            Paradigm::OPENMP => match name {
                "!$omp barrier" => Self::ExplicitBarrier,
                "!$omp implicit barrier" | "!$omp implementation barrier" => Self::ImplicitBarrier,
                _ if region.role == RegionRole::PARALLEL => Self::Parallel,
                _ if name.starts_with("!$omp") => Self::Critical,
                _ => Self::Plain,
            },
            Paradigm::PTHREAD if name.starts_with("pthread_cond") => Self::Condition,
            Paradigm::CUDA | Paradigm::HIP | Paradigm::OPENCL | Paradigm::OPENACC
                if waits_for_device(name) =>
            {
                Self::DeviceSync
            }
            _ => Self::Plain,
        }
    }

    fn of_mpi(name: &str) -> Self {
        match name {
            "MPI_Init" | "MPI_Init_thread" => Self::Init,
            "MPI_Finalize" => Self::Finalize,
            "MPI_Send" | "MPI_Ssend" => Self::BlockingSend,
            "MPI_Win_start" => Self::Start,
            "MPI_Win_complete" => Self::Complete,
            "MPI_Win_post" => Self::Post,
            "MPI_Win_wait" => Self::WindowWait,
            "MPI_Win_test" => Self::WindowTest,
            "MPI_Improbe" | "MPI_Parrived" => Self::Test,
            _ if name.starts_with("MPI_Wait") => Self::Wait,
            _ if name.starts_with("MPI_Test") || name.starts_with("MPI_Request_") => Self::Test,
            _ if name.contains("eighbor_") => Self::Neighbours,
            _ => Self::Mpi,
        }
    }
}

fn waits_for_device(name: &str) -> bool {
    name.contains("Synchronize")
        || (name.contains("Memcpy") && !name.contains("Async"))
        || matches!(name, "DEVICE SYNCHRONIZE" | "acc_wait" | "clFinish" | "clWaitForEvents")
}
