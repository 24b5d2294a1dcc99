//! What a program's files say about it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol, ReadCache};

const OUR_LIBRARIES: &str = "libscorep_";

/// How the names start by which code makes threads. Those of C++ are libstdc++'s and libc++'s.
const THREAD_MAKERS: &[(&str, Threads)] = &[
    ("GOMP_parallel", Threads::OpenMp),
    ("__kmpc_fork_", Threads::OpenMp),
    ("pthread_create", Threads::Posix),
    ("thrd_create", Threads::Posix),
    ("_ZNSt6thread15_M_start_thread", Threads::Posix),
    ("_ZNSt3__16threadD", Threads::Posix),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threads {
    #[default]
    None,
    Posix,
    OpenMp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Program {
    pub is_instrumented: bool,
    /// Those of the executable and its instrumented libraries, and not, say, those of MPI.
    pub threads: Threads,
}

impl Program {
    /// `None` unless `word` names an executable file, as a launcher would look for it.
    pub fn find(word: &Path) -> Option<Self> {
        let path = which::which(word).or_else(|_| which::which(Path::new(".").join(word))).ok()?;
        let Some(mut program) = Self::of_file(&path) else { return Some(Self::default()) };
        for library in libraries(&path) {
            if library.file_name()?.to_string_lossy().starts_with(OUR_LIBRARIES) {
                program.is_instrumented = true;
            } else if let Some(own) = Self::of_file(&library).filter(|it| it.is_instrumented) {
                program.threads = program.threads.max(own.threads);
            }
        }
        Some(program)
    }

    fn of_file(path: &Path) -> Option<Self> {
        let data = ReadCache::new(File::open(path).ok()?);
        let file = ElfFile64::<Endianness, _>::parse(&data).ok()?;
        let needed = file.dynamic_symbols().filter(|it| it.is_undefined() && !it.is_weak());
        let makers = needed.filter_map(|symbol| {
            let name = symbol.name().ok()?;
            THREAD_MAKERS.iter().find(|row| name.starts_with(row.0)).map(|row| row.1)
        });
        let names = file.section_by_name(".dynstr");
        let names = names.and_then(|it| object::ObjectSection::data(&it).ok()).unwrap_or_default();
        let is_ours = |name: &[u8]| name.starts_with(OUR_LIBRARIES.as_bytes());
        Some(Self {
            is_instrumented: names.split(|&byte| byte == 0).any(is_ours)
                || file.symbols().any(|it| it.name() == Ok("SCOREP_InitMeasurement")),
            threads: makers.max().unwrap_or_default(),
        })
    }
}

/// Only the loader knows which files it would map.
fn libraries(program: &Path) -> Vec<PathBuf> {
    let Ok(listing) = Command::new("ldd").arg(program).output() else { return Vec::new() };
    let path = |line: &str| Some(line.split_once(" => ")?.1.rsplit_once(" (")?.0.into());
    String::from_utf8_lossy(&listing.stdout).lines().filter_map(path).collect()
}
