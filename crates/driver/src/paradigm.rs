//! The programming models that need an adapter, and how a link line reveals each.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paradigm {
    Mpi,
    Shmem,
    OpenMp,
    Cuda,
    Hip,
    OpenAcc,
    Pthread,
    Kokkos,
    User,
}

pub(crate) struct Row {
    pub paradigm: Paradigm,
    pub name: &'static str,
    /// The `NAME` of `libscorep_adapter_NAME_event.so`, if this build records the paradigm.
    pub adapter: Option<&'static str>,
    /// The flag that ends detection.
    pub off: &'static str,
    /// How the names of its compiler wrappers start.
    compilers: &'static [&'static str],
    /// Library names, which may go on after a `.` or `_`.
    libraries: &'static [&'static str],
    /// How the names of its functions start.
    symbols: &'static [&'static str],
}

const PARADIGMS: &[Row] = &[
    Row {
        paradigm: Paradigm::Mpi,
        name: "MPI",
        adapter: Some("mpi"),
        off: "--mpp=none",
        compilers: &["mp"],
        libraries: &["mpi", "mpich", "mpigf", "mpigi", "mpifort", "mpicxx", "mpichfort"],
        symbols: &["MPI_", "mpi_"],
    },
    Row {
        paradigm: Paradigm::Shmem,
        name: "SHMEM",
        adapter: None,
        off: "--mpp=mpi or --mpp=none",
        compilers: &["osh"],
        libraries: &["oshmem", "sma"],
        symbols: &[],
    },
    Row {
        paradigm: Paradigm::OpenMp,
        name: "OpenMP",
        adapter: Some("openmp"),
        off: "--thread=none",
        compilers: &[],
        libraries: &["gomp", "omp", "omp5", "iomp5"],
        symbols: &["GOMP_", "__kmpc_"],
    },
    Row {
        paradigm: Paradigm::Cuda,
        name: "CUDA",
        adapter: Some("cuda"),
        off: "--nocuda",
        compilers: &["nvcc"],
        libraries: &["cudart", "cuda", "cudafor", "nvToolsExt"],
        symbols: &["cuda", "__cuda", "Mcuda_compiled", "fatbinData"],
    },
    Row {
        paradigm: Paradigm::Hip,
        name: "HIP",
        adapter: None,
        off: "--nohip",
        compilers: &["hip"],
        libraries: &["amdhip64"],
        symbols: &[],
    },
    Row {
        paradigm: Paradigm::OpenAcc,
        name: "OpenACC",
        adapter: Some("openacc"),
        off: "--noopenacc",
        compilers: &[],
        libraries: &["acchost", "accdevice"],
        symbols: &["GOACC_", "__pgi_uacc_"],
    },
    Row {
        paradigm: Paradigm::Pthread,
        name: "POSIX threads",
        adapter: Some("pthread"),
        off: "--thread=none",
        compilers: &[],
        libraries: &["pthread"],
        // `std::thread` of libstdc++ and of libc++.
        symbols: &["pthread_create", "_ZNSt6thread15_M_start_thread", "_ZNSt3__16threadD"],
    },
    Row {
        paradigm: Paradigm::Kokkos,
        name: "Kokkos",
        adapter: Some("kokkos"),
        off: "--nokokkos",
        compilers: &[],
        libraries: &["kokkos", "kokkoscore", "trilinos_kokkoscore"],
        symbols: &["_ZN6Kokkos"],
    },
    Row {
        paradigm: Paradigm::User,
        name: "user API",
        adapter: Some("user"),
        off: "--nouser",
        compilers: &[],
        libraries: &[],
        symbols: &["SCOREP_User_", "scorep_f_"],
    },
];

/// What a link command says about itself, without opening a file.
pub(crate) struct Evidence<'a> {
    pub compiler: &'a OsStr,
    pub flagged: &'a BTreeSet<Paradigm>,
    /// Without `lib`, with or without a suffix.
    pub libraries: Vec<&'a OsStr>,
}

/// The paradigms in use. The user's choice beats the evidence; only if neither decides is
/// `needs_symbol` asked whether an input refers to a symbol with one of the given beginnings.
pub(crate) fn detect(
    chosen: &BTreeMap<Paradigm, bool>,
    evidence: &Evidence,
    mut needs_symbol: impl FnMut(&[&str]) -> bool,
) -> Vec<&'static Row> {
    let in_use = |row: &&Row| {
        chosen.get(&row.paradigm).copied().unwrap_or_else(|| {
            row.is_evident(evidence) || (!row.symbols.is_empty() && needs_symbol(row.symbols))
        })
    };
    PARADIGMS.iter().filter(in_use).collect()
}

impl Row {
    fn is_evident(&self, evidence: &Evidence) -> bool {
        let compiler = evidence.compiler.as_bytes();
        evidence.flagged.contains(&self.paradigm)
            || self.compilers.iter().any(|start| compiler.starts_with(start.as_bytes()))
            || evidence.libraries.iter().any(|library| self.owns_library(library.as_bytes()))
    }

    fn owns_library(&self, library: &[u8]) -> bool {
        self.libraries.iter().any(|name| {
            matches!(library.strip_prefix(name.as_bytes()), Some([] | [b'.' | b'_', ..]))
        })
    }
}
