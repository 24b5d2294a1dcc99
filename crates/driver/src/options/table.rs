//! Every flag of `scorep`: its spellings, effects and help.

use super::Options;
use crate::Paradigm::{self, Cuda, Hip, Kokkos, Mpi, OpenAcc, OpenMp, Pthread, Shmem, User};
use Effect::{Choose, Missing, Note, Set, Switch, Unneeded};

pub(super) enum Effect {
    Help,
    /// Describe the flags that start like this.
    Values(&'static str),
    Version,
    Revision,
    Verbosity,
    /// The value is a filter file.
    Filter,
    Set(fn(&mut Options)),
    /// A group and one of its values, which exclude each other.
    Choose(&'static str, &'static str),
    Switch(Paradigm, bool),
    /// Printed after the flag.
    Note(&'static str),
    /// A feature that this build lacks, and the remedy.
    Missing(&'static str, &'static str),
    /// Undoes [`Effect::Missing`].
    Unneeded(&'static str),
}

pub(super) struct Flag {
    /// Spellings, separated by `, `. Capitals after `=` stand for any value.
    pub names: &'static str,
    pub effects: &'static [Effect],
    /// Empty for flags that exist only for compatibility.
    pub help: &'static str,
}

impl Flag {
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> {
        self.names.split(", ")
    }

    pub fn matches(&self, word: &str) -> bool {
        self.spellings().any(|spelling| {
            let start = spelling.trim_end_matches(|c: char| c.is_ascii_uppercase());
            if start.ends_with('=') { word.starts_with(start) } else { word == spelling }
        })
    }
}

const fn flag(names: &'static str, effects: &'static [Effect], help: &'static str) -> Flag {
    Flag { names, effects, help }
}

const fn legacy(names: &'static str, effects: &'static [Effect]) -> Flag {
    Flag { names, effects, help: "" }
}

const OBSOLETE: Effect = Note("is obsolete and has no effect");
const NO_REWRITING: Effect =
    Note("needs no OPARI2 here: OpenMP is measured without rewriting sources");
const IO_AT_RUN_TIME: Effect =
    Note("is not needed: SCOREP_IO_POSIX=true records the I/O of any measured program");
const REMOVE: &str = "remove the flag; functions, MPI and OpenMP are still measured";

const HIP: &str = "HIP support";
const POMP: &str = "support for '#pragma pomp'";

#[rustfmt::skip]
pub(super) const FLAGS: &[Flag] = &[
    flag("-h, --help", &[Effect::Help], "print this help"),
    flag("--version", &[Effect::Version], "print the version"),
    flag("--revision", &[Effect::Revision], "print what identifies this build"),
    flag("-v, --verbose, --verbose=N", &[Effect::Verbosity], "1: show the command; 2: and how it was derived"),
    flag("--dry-run", &[Set(|o| o.dry_run = true)], "show the command and do not run it"),
    flag("--compiler", &[Set(|o| o.no_probes = false)], "measure every function (default)"),
    flag("--nocompiler", &[Set(|o| o.no_probes = true)], "measure no functions, but still MPI, OpenMP and the rest"),
    flag("--user", &[Switch(User, true)], "enable the macros of SCOREP_User.h and SCOREP_User.inc"),
    flag("--nouser", &[Switch(User, false)], "let those macros vanish (default)"),
    flag("--probes=auto", &[Set(|o| o.portable_probes = false)], "use the compiler's fastest probes (default)"),
    flag("--probes=portable", &[Set(|o| o.portable_probes = true)], "use slower probes that patch no code"),
    flag("--instrument-filter=FILE", &[Effect::Filter], "build this filter into the program; repeatable"),
    flag("--keep-tail-calls", &[Set(|o| o.keep_tail_calls = true)], "for code whose stack depth relies on them"),

    flag("--mpp=mpi", &[Choose("--mpp", "mpi"), Switch(Mpi, true), Switch(Shmem, false)], "measure MPI (default: detected)"),
    flag("--mpp=none", &[Choose("--mpp", "none"), Switch(Mpi, false), Switch(Shmem, false)], "do not measure MPI"),
    flag("--thread=omp, --thread=omp:ompt", &[Choose("--thread", "omp"), Switch(OpenMp, true)], "measure OpenMP (default: detected)"),
    flag("--thread=pthread", &[Choose("--thread", "pthread"), Switch(Pthread, true)], "measure POSIX thread calls (default: detected)"),
    flag("--thread=none", &[Choose("--thread", "none"), Switch(OpenMp, false), Switch(Pthread, false)], "measure neither OpenMP constructs nor thread calls"),
    flag("--cuda", &[Switch(Cuda, true)], "measure CUDA and NVTX (default: detected)"),
    flag("--nocuda", &[Switch(Cuda, false)], "do not measure CUDA and NVTX"),
    flag("--openacc", &[Switch(OpenAcc, true)], "prepare for SCOREP_OPENACC_ENABLE (default: detected)"),
    flag("--noopenacc", &[Switch(OpenAcc, false)], "do not measure OpenACC"),
    flag("--kokkos", &[Switch(Kokkos, true)], "measure Kokkos (default: detected)"),
    flag("--nokokkos", &[Switch(Kokkos, false)], "do not measure Kokkos"),
    flag("--io=posix", &[IO_AT_RUN_TIME], "not needed: SCOREP_IO_POSIX=true records I/O"),
    flag("--io=none", &[], "not needed: I/O is recorded only with that variable"),
    flag("--memory", &[Note("is not needed: SCOREP_MEMORY_RECORDING=true records the allocations of any measured program")], "not needed: SCOREP_MEMORY_RECORDING=true records allocations"),
    legacy("--mpp=help", &[Effect::Values("--mpp=")]),
    legacy("--thread=help", &[Effect::Values("--thread=")]),
    legacy("--io=help", &[Effect::Values("--io=")]),

    legacy("--mpi", &[Note("is deprecated: write --mpp=mpi"), Choose("--mpp", "mpi"), Switch(Mpi, true), Switch(Shmem, false)]),
    legacy("--nompi", &[Note("is deprecated: write --mpp=none"), Choose("--mpp", "none"), Switch(Mpi, false), Switch(Shmem, false)]),
    legacy("--openmp", &[Note("is deprecated: write --thread=omp"), Choose("--thread", "omp"), Switch(OpenMp, true)]),
    legacy("--noopenmp", &[Note("is deprecated: write --thread=none"), Choose("--thread", "none"), Switch(OpenMp, false), Switch(Pthread, false)]),
    legacy("--thread=omp:opari2", &[NO_REWRITING, Choose("--thread", "omp"), Switch(OpenMp, true)]),
    legacy("--opari, --opari=ARGS, --preprocess", &[NO_REWRITING]),
    legacy("--io=linktime:posix, --io=runtime:posix", &[IO_AT_RUN_TIME]),
    legacy("--opencl, --opencl=VARIANT", &[Note("has no effect: this build does not record OpenCL")]),
    legacy("--compiler-plugin-arg=OPT", &[Note("has no effect: no compiler plug-in is used")]),
    legacy("--static, --dynamic", &[Note("has no effect: the runtime is always a shared library")]),
    legacy("--mutex=KIND, --config=FILE, --build-check", &[OBSOLETE]),
    legacy("--pdt, --pdt=ARGS, --nopdt, --cobi, --nocobi", &[OBSOLETE]),
    legacy("--online-access, --noonline-access", &[OBSOLETE]),
    // These ask for what happens anyway: no temporaries, no rewriting, libraries always kept.
    legacy("--keep-files, --no-as-needed, --noopari, --nopreprocess, --disable-preprocessing", &[]),
    legacy("--nomemory, --noopencl", &[]),

    legacy("--mpp=shmem", &[Choose("--mpp", "shmem"), Missing("SHMEM support", REMOVE)]),
    legacy("--libwrap=NAMES", &[Missing("library wrapping", REMOVE)]),
    legacy("--hip", &[Missing(HIP, REMOVE)]),
    legacy("--nohip", &[Unneeded(HIP), Switch(Hip, false)]),
    legacy("--pomp", &[Missing(POMP, REMOVE)]),
    legacy("--nopomp", &[Unneeded(POMP)]),
];
