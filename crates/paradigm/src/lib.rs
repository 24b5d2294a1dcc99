//! The programming models that need an adapter, one row of [`PARADIGMS`] each. From it follow what
//! the driver links, what `scorep-run` preloads, and the words of its `--with` and `--without`.

#![forbid(unsafe_code)]

use Preload::{Always, IfEvident, Never};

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

pub struct Row {
    pub paradigm: Paradigm,
    pub name: &'static str,
    /// The `NAME` of `runtime/stubs/adapters/NAME.c`, if this build records the paradigm.
    pub adapter: Option<&'static str>,
    /// The flag of `scorep` that ends detection.
    pub off: &'static str,
    /// How the names of its compiler wrappers start.
    pub compilers: &'static [&'static str],
    /// Library names on a link line, which may go on after a `.` or `_`.
    pub libraries: &'static [&'static str],
    /// How the names of its functions start.
    pub symbols: &'static [&'static str],
    pub preload: Preload,
}

/// When `scorep-run` gives a measured process the adapter.
#[derive(Clone, Copy)]
pub enum Preload {
    Never,
    Always,
    /// If the user asks, or if any of these reveals the paradigm.
    IfEvident {
        /// The file names of loaded libraries, split by blanks. A final `*` stands for any rest.
        libraries: &'static str,
        /// A part of a dynamic symbol's name in the executable.
        symbol: Option<&'static str>,
        /// A section of the executable.
        section: Option<&'static str>,
    },
}

pub const PARADIGMS: &[Row] = &[
    Row {
        paradigm: Paradigm::Mpi,
        name: "MPI",
        adapter: Some("mpi"),
        off: "--mpp=none",
        compilers: &["mp"],
        libraries: &["mpi", "mpich", "mpigf", "mpigi", "mpifort", "mpicxx", "mpichfort"],
        symbols: &["MPI_", "mpi_"],
        preload: IfEvident {
            libraries: "libmpi.* libmpi_* libmpich*",
            symbol: None,
            section: None,
        },
    },
    Row {
        paradigm: Paradigm::Shmem,
        name: "SHMEM",
        adapter: None,
        off: "--mpp=mpi or --mpp=none",
        compilers: &["osh"],
        libraries: &["oshmem", "sma"],
        symbols: &[],
        preload: Never,
    },
    Row {
        paradigm: Paradigm::OpenMp,
        name: "OpenMP",
        adapter: Some("openmp"),
        off: "--thread=none",
        compilers: &[],
        libraries: &["gomp", "omp", "omp5", "iomp5"],
        symbols: &["GOMP_", "__kmpc_"],
        preload: IfEvident {
            libraries: "libgomp.* libomp.* libiomp5.*",
            symbol: None,
            section: None,
        },
    },
    Row {
        paradigm: Paradigm::Cuda,
        name: "CUDA",
        adapter: Some("cuda"),
        off: "--nocuda",
        compilers: &["nvcc"],
        libraries: &["cudart", "cuda", "cudafor", "nvToolsExt"],
        symbols: &["cuda", "__cuda", "Mcuda_compiled", "fatbinData"],
        preload: IfEvident {
            libraries: "libcudart.* libcuda.* libnvToolsExt.*",
            symbol: None,
            section: Some(".nv_fatbin"),
        },
    },
    Row {
        paradigm: Paradigm::Hip,
        name: "HIP",
        adapter: None,
        off: "--nohip",
        compilers: &["hip"],
        libraries: &["amdhip64"],
        symbols: &[],
        preload: Never,
    },
    Row {
        paradigm: Paradigm::OpenAcc,
        name: "OpenACC",
        adapter: Some("openacc"),
        off: "--noopenacc",
        compilers: &[],
        libraries: &["acchost", "accdevice"],
        symbols: &["GOACC_", "__pgi_uacc_"],
        preload: IfEvident { libraries: "libacchost.*", symbol: Some("GOACC_"), section: None },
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
        preload: Always,
    },
    Row {
        paradigm: Paradigm::Kokkos,
        name: "Kokkos",
        adapter: Some("kokkos"),
        off: "--nokokkos",
        compilers: &[],
        libraries: &["kokkos", "kokkoscore", "trilinos_kokkoscore"],
        symbols: &["_ZN6Kokkos"],
        preload: IfEvident {
            libraries: "libkokkoscore.* libtrilinos_kokkoscore.*",
            symbol: Some("_ZN6Kokkos"),
            section: None,
        },
    },
    Row {
        paradigm: Paradigm::User,
        name: "user API",
        adapter: Some("user"),
        off: "--nouser",
        compilers: &[],
        libraries: &[],
        symbols: &["SCOREP_User_", "scorep_f_"],
        preload: Always,
    },
];

/// The file name of the library that `runtime/stubs/adapters/<adapter>.c` becomes.
pub fn library(adapter: &str) -> String {
    format!("libscorep_adapter_{adapter}_event.so")
}

/// The adapters that are preloaded only [`IfEvident`], split by blanks.
pub const OPTIONAL: &str = {
    const TEXT: &[u8; 256] = &{
        let (mut text, mut end, mut index) = ([b' '; _], 0, 0);
        while index < PARADIGMS.len() {
            if let Row { adapter: Some(name), preload: IfEvident { .. }, .. } = PARADIGMS[index] {
                let rest = text.split_at_mut(end).1;
                rest.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
                end += name.len() + 1;
            }
            index += 1;
        }
        text
    };
    match str::from_utf8(TEXT.trim_ascii_end()) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    }
};
