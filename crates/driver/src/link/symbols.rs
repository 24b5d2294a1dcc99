//! The symbols that a link's inputs need from elsewhere.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{Endianness, ReadCache, ReadRef, elf};

#[derive(Default)]
pub(super) struct Undefined(HashSet<Vec<u8>>);

/// Reads only symbol tables. A file that is not ELF, or is damaged, is the linker's to judge.
pub(super) fn undefined(files: impl Iterator<Item = PathBuf>) -> Undefined {
    let mut symbols = Undefined::default();
    for path in files.collect::<HashSet<_>>() {
        symbols.add_file(&path);
    }
    symbols
}

impl Undefined {
    pub fn has(&self, starts: &[&str]) -> bool {
        self.0.iter().any(|name| starts.iter().any(|start| name.starts_with(start.as_bytes())))
    }

    fn add_file(&mut self, path: &Path) -> Option<()> {
        let data = open(path)?;
        let Ok(archive) = ArchiveFile::parse(&data) else { return self.add_elf(&data) };
        for member in archive.members().map_while(Result::ok) {
            // Each member gets a cache of its own, so that memory does not grow with the archive.
            if member.is_thin() {
                self.add_elf(&open(&path.parent()?.join(OsStr::from_bytes(member.name())))?);
            } else {
                let (offset, size) = member.file_range();
                self.add_elf(open(path)?.range(offset, size));
            }
        }
        Some(())
    }

    fn add_elf<'a>(&mut self, data: impl ReadRef<'a>) -> Option<()> {
        let header = elf::FileHeader64::<Endianness>::parse(data).ok()?;
        let endian = header.endian().ok()?;
        let is_shared = header.e_type(endian) == elf::ET_DYN;
        let kind = if is_shared { elf::SHT_DYNSYM } else { elf::SHT_SYMTAB };
        let sections = header.sections(endian, data).ok()?;
        let table = sections.symbols(endian, data, kind).ok()?;
        // One read for all names, where `symbol_name` would make one for each.
        let (offset, size) = sections.section(table.string_section()).ok()?.file_range(endian)?;
        let names = object::StringTable::new(data.read_bytes_at(offset, size).ok()?, 0, size);
        let needed = table.iter().filter(|it| it.is_undefined(endian) && !it.is_weak());
        self.0.extend(needed.filter_map(|it| it.name(endian, names).ok()).map(<[u8]>::to_vec));
        Some(())
    }
}

/// Only regular files: what we read from a pipe would be lost to the linker.
fn open(path: &Path) -> Option<ReadCache<File>> {
    path.is_file().then(|| File::open(path).ok().map(ReadCache::new))?
}
