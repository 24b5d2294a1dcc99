//! What a program's file says about preloading.

use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Result, bail};
use object::read::elf::{ElfFile64, FileHeader, ProgramHeader};
use object::{Endianness, FileKind, Object, ObjectSymbol, ReadCache, elf};
use scorep_paradigm::{PARADIGMS, Paradigm};

const SET_UID: u32 = 0o4000;
/// Without the group's right to execute, the set-gid bit means something else.
const SET_GID: u32 = 0o2010;

/// Fails for a program that the loader would preload nothing into. Scripts pass, and so does what
/// cannot be read: starting it will tell.
pub fn check(path: &Path) -> Result<()> {
    match obstacle(path) {
        Some((cause, help)) => {
            bail!("cannot measure '{}'\n  cause: {cause}\n  help: {help}", path.display())
        }
        None => Ok(()),
    }
}

fn obstacle(path: &Path) -> Option<(&'static str, &'static str)> {
    let mode = path.metadata().ok().filter(|it| it.is_file())?.permissions().mode();
    if mode & SET_UID != 0 || mode & SET_GID == SET_GID {
        return Some((
            "it is set-uid or set-gid, and the loader preloads nothing into such a program",
            "measure a copy without that bit, if it works without the privilege",
        ));
    }
    let data = open(path)?;
    if FileKind::parse(&data).ok()? == FileKind::Elf32 {
        return Some(("it is a 32-bit program", "build it for 64 bits"));
    }
    let header = elf::FileHeader64::<Endianness>::parse(&data).ok()?;
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, &data).ok()?;
    segments.iter().all(|segment| segment.p_type(endian) != elf::PT_INTERP).then_some((
        "it is statically linked, so no library can be loaded into it",
        "link it without -static; if it only starts the real program, name that with --program",
    ))
}

pub fn calls_mpi(path: &Path) -> bool {
    let Some(data) = open(path) else { return false };
    let Ok(file) = ElfFile64::<Endianness, _>::parse(&data) else { return false };
    let mut needed = file.dynamic_symbols().filter(|it| it.is_undefined() && !it.is_weak());
    let mpi = PARADIGMS.iter().filter(|row| row.paradigm == Paradigm::Mpi);
    let is_mpi =
        |name: &str| mpi.clone().flat_map(|row| row.symbols).any(|it| name.starts_with(it));
    needed.any(|it| it.name().is_ok_and(is_mpi))
}

fn open(path: &Path) -> Option<ReadCache<File>> {
    path.is_file().then(|| File::open(path).ok().map(ReadCache::new))?
}
