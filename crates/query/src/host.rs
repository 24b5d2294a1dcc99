//! The compilers and MPI libraries that the current `PATH` offers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cxx,
    Fortran,
}

/// Within a language, generic names come last.
const COMPILERS: &str = "gcc clang icx icc nvc amdclang cc \
                         g++ clang++ icpx icpc nvc++ amdclang++ CC c++ \
                         gfortran flang-new flang ifx ifort nvfortran amdflang ftn";

const MPI_COMPILERS: &str = "mpiicx mpicc mpiicpx mpicxx mpiifx mpif90";

/// By these, Debian tells the commands of one MPI library from another's.
const MPI_SUFFIXES: &[&str] = &[".openmpi", ".mpich", ""];

/// Names that are often only a link to another compiler.
const GENERIC: &[&str] = &["cc", "c++", "flang", "mpicc", "mpicxx", "mpif90"];

pub(crate) struct Compiler {
    pub name: String,
    pub path: PathBuf,
    pub language: Language,
    pub is_mpi: bool,
}

impl Compiler {
    /// The compiler with this name or path. An unknown name is taken for a C compiler.
    pub fn find(name: &str) -> Option<Self> {
        let path = std::path::absolute(which::which(name).ok()?).ok()?;
        let file = path.file_name()?.to_string_lossy();
        let has = |parts: &[&str]| parts.iter().any(|part| file.contains(part));
        let language = if has(&["fort", "flang", "ifx", "ftn", "f90", "f77"]) {
            Language::Fortran
        } else if has(&["++", "cxx", "icpx", "icpc", "CC"]) {
            Language::Cxx
        } else {
            Language::C
        };
        let is_mpi = file.starts_with("mpi");
        Some(Self { name: name.to_owned(), path, language, is_mpi })
    }

    /// The launcher that lies beside an MPI compiler, or else one on `PATH`.
    pub fn launcher(&self) -> Option<PathBuf> {
        let suffix = MPI_SUFFIXES.iter().find(|suffix| self.name.ends_with(**suffix))?;
        let names = ["mpiexec", "mpirun"].map(|name| format!("{name}{suffix}"));
        let beside = names.iter().map(|name| self.path.with_file_name(name));
        beside.chain(names.iter().map(PathBuf::from)).find_map(|it| which::which(it).ok())
    }

    fn is_alias_of(&self, other: &Self) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        GENERIC.iter().any(|name| self.path.file_name() == Some(OsStr::new(name)))
            && self.language == other.language
            && real(&self.path) == real(&other.path)
    }
}

/// All compilers on `PATH`, then all MPI compilers, without mere links to one another.
pub(crate) fn compilers() -> Vec<Compiler> {
    let with_mpi = MPI_SUFFIXES
        .iter()
        .flat_map(|suffix| MPI_COMPILERS.split(' ').map(move |name| format!("{name}{suffix}")));
    let mut found: Vec<Compiler> = Vec::new();
    for name in COMPILERS.split(' ').map(String::from).chain(with_mpi) {
        let is_new = |new: &Compiler| !found.iter().any(|old| new.is_alias_of(old));
        let compiler = Compiler::find(&name).filter(is_new);
        found.extend(compiler);
    }
    found
}
