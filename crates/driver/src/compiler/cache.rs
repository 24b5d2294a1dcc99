//! Remembers compilers' answers between commands. Any failure here only costs another query.
//!
//! An entry's name hashes all that can choose another compiler behind one command. Its content
//! lists the programs that turned out to be behind it, so that an upgrade is noticed.

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::Compiler;
use crate::invocation::cannot_run;
use crate::{Error, Invocation, files, probes};

/// Raise this when the record or the questions change.
const VERSION: u32 = 3;

/// The beginnings of the variables that compiler wrappers choose by.
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "LOADEDMODULES", "NVCC_",
    "OMPI_", "OPAL_", "OSHMEM_", "MPICH_", "MPICC_", "MPICXX_", "MPIF", "I_MPI_",
    "PE_", "CRAY", "SPACK_CC", "SPACK_CXX", "SPACK_F", "CCACHE_CC", "CCACHE_COMPILER", "CCACHE_PATH",
];

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// Names or paths, each with its [`fingerprint`].
    programs: Vec<(String, String)>,
    compiler: Compiler,
}

/// The place of one compiler's record.
pub(super) struct Entry {
    file: Option<PathBuf>,
    /// The programs that the command itself names.
    named: Vec<OsString>,
}

impl Entry {
    pub fn new(start: &Invocation) -> Result<Self, Error> {
        let path = which::which(&start.program)
            .map_err(|_| cannot_run(&start.program, "no executable file has this name"))?;
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.retain(|(name, _)| {
            VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        });
        variables.sort();
        let mut hasher = DefaultHasher::new();
        (VERSION, probes::METHODS, &path, &start.arguments, variables).hash(&mut hasher);
        let name = format!("compilers/{:016x}.toml", hasher.finish());

        let launched = start.arguments.iter().filter(|it| !it.as_encoded_bytes().starts_with(b"-"));
        Ok(Self {
            file: files::directory("XDG_CACHE_HOME", ".cache").map(|home| home.join(name)),
            named: launched.cloned().chain([path.into()]).collect(),
        })
    }

    pub fn load(&self) -> Option<Compiler> {
        let record: Record = toml::from_slice(&fs::read(self.file.as_ref()?).ok()?).ok()?;
        let unchanged =
            record.programs.iter().all(|(name, print)| fingerprint(name.as_ref()) == *print);
        (record.version == VERSION && unchanged).then_some(record.compiler)
    }

    /// Hands the compiler back, whether or not it could be stored.
    pub fn store(&self, compiler: Compiler, behind: &[OsString]) -> Compiler {
        let names = self.named.iter().chain(behind);
        let programs: Option<Vec<_>> = names
            .map(|name| name.to_str().map(|name| (name.into(), fingerprint(name.as_ref()))))
            .collect();
        let (Some(file), Some(programs)) = (&self.file, programs) else { return compiler };
        let record = Record { version: VERSION, programs, compiler };
        toml::to_string(&record).map(|text| files::write(file, text.as_bytes())).ok();
        record.compiler
    }
}

/// Changes when the name leads to another file, or the file changes. Empty if there is none.
pub(crate) fn fingerprint(program: &OsStr) -> String {
    let metadata = which::which(program).ok().and_then(|path| fs::metadata(path).ok());
    metadata
        .map(|it| format!("{} {} {}.{}", it.ino(), it.len(), it.mtime(), it.mtime_nsec()))
        .unwrap_or_default()
}
