//! What this build can do: the `support:` lines. A row points to the place that gains the feature,
//! so it turns to `yes` together with that place.

use std::ffi::OsString;

use scorep_config::{SETTINGS, Support};
use scorep_driver::options;

use crate::Build;
use Proof::{Adapter, Always, Flag, Setting};

enum Proof {
    Always,
    /// The runtime has `libscorep_adapter_NAME_event.so`.
    Adapter(&'static str),
    /// `scorep` accepts this flag.
    Flag(&'static str),
    /// The runtime acts on this variable.
    Setting(&'static str),
}

/// Site checks match `PAPI`, `metric perf`, `Unwinding` and `CUDA`, and want each exactly once.
const FEATURES: &[(&str, Proof)] = &[
    ("Compiler instrumentation", Always),
    ("Compile-time filter", Flag("--instrument-filter=/dev/null")),
    ("User instrumentation", Flag("--user")),
    ("Profiling", Setting("SCOREP_ENABLE_PROFILING")),
    ("Tracing", Setting("SCOREP_ENABLE_TRACING")),
    ("Throttling", Setting("SCOREP_THROTTLE")),
    ("MPI", Adapter("mpi")),
    ("SHMEM", Flag("--mpp=shmem")),
    ("OpenMP", Adapter("openmp")),
    ("OpenMP offloading", Setting("SCOREP_OPENMP_TARGET_ENABLE")),
    ("Pthread", Adapter("pthread")),
    ("CUDA", Setting("SCOREP_CUDA_ENABLE")),
    ("HIP", Setting("SCOREP_HIP_ENABLE")),
    ("OpenACC", Setting("SCOREP_OPENACC_ENABLE")),
    ("NVTX", Adapter("cuda")),
    ("OpenCL", Setting("SCOREP_OPENCL_ENABLE")),
    ("Kokkos", Setting("SCOREP_KOKKOS_ENABLE")),
    ("Unwinding", Setting("SCOREP_ENABLE_UNWINDING")),
    ("Sampling", Setting("SCOREP_SAMPLING_EVENTS")),
    ("PAPI", Setting("SCOREP_METRIC_PAPI")),
    ("metric perf", Setting("SCOREP_METRIC_PERF")),
    ("metric rusage", Setting("SCOREP_METRIC_RUSAGE")),
    ("metric plug-in", Setting("SCOREP_METRIC_PLUGINS")),
    ("Substrate plug-in", Setting("SCOREP_SUBSTRATE_PLUGINS")),
    ("Memory tracking", Setting("SCOREP_MEMORY_RECORDING")),
    ("POSIX I/O", Setting("SCOREP_IO_POSIX")),
    (LIBRARY_WRAPPING, Setting("SCOREP_LIBWRAP_ENABLE")),
];

const LIBRARY_WRAPPING: &str = "Library wrapper";

/// Each feature's name, and whether `build` has it.
pub(crate) fn features(build: &Build) -> impl Iterator<Item = (&'static str, bool)> {
    FEATURES.iter().map(|(name, proof)| (*name, proof.holds(build)))
}

pub(crate) fn has_library_wrapping(build: &Build) -> bool {
    features(build).any(|feature| feature == (LIBRARY_WRAPPING, true))
}

impl Proof {
    fn holds(&self, build: &Build) -> bool {
        match *self {
            Always => true,
            Adapter(name) => {
                build.runtime.join("lib").join(scorep_paradigm::library(name)).exists()
            }
            Flag(flag) => options::parse([flag, "cc"].map(OsString::from)).is_ok(),
            Setting(name) => {
                SETTINGS.iter().any(|it| it.name == name && it.support == Support::Active)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_points_to_something_that_exists() {
        for (feature, proof) in FEATURES {
            match *proof {
                Flag(flag) => assert!(options::knows(flag), "{feature}"),
                Setting(name) => assert!(SETTINGS.iter().any(|it| it.name == name), "{feature}"),
                Always | Adapter(_) => {}
            }
        }
    }
}
