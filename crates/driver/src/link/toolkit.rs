//! Records in a program which CUDA toolkit built it, so that the runtime finds a matching CUPTI.
//!
//! The record is an ELF note, which outlives `strip` and `--gc-sections` and needs no exported
//! symbol. `runtime/stubs/adapters/cuda.c` reads it.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::{SectionFlags, SectionKind, elf};

use crate::arguments::Arguments;
use crate::compiler::Compiler;
use crate::files;

const OWNER: &[u8] = b"scorep\0";
/// The note's type. Another layout would get another number.
const CUDA_TOOLKIT: u32 = 1;
/// From the root to the deepest place of the libraries, `targets/x86_64-linux/lib`.
const DEPTH: usize = 3;

/// nvcc's own toolkit, or else the one whose runtime library is linked.
pub(crate) fn find(compiler: &Compiler, arguments: &Arguments) -> Option<PathBuf> {
    let is_runtime = |file: &PathBuf| {
        super::library_name(file).is_some_and(|name| name.as_bytes().starts_with(b"cudart"))
    };
    let root = compiler.nvcc_toolkit.clone().or_else(|| {
        let library = super::input_files(arguments).find(is_runtime)?;
        let directory = std::path::absolute(library).ok()?.parent()?.canonicalize().ok()?;
        let above = directory.ancestors().take(DEPTH + 1);
        // The target's directory may have a link to nvcc as well.
        above.filter(|it| it.join("bin/nvcc").exists()).last().map(Path::to_owned)
    });
    root?.canonicalize().ok()
}

/// The words that link the note.
pub(crate) fn flags(root: &Path) -> io::Result<Vec<OsString>> {
    let object = note_object(root).map_err(io::Error::other)?;
    let mut hasher = DefaultHasher::new();
    object.hash(&mut hasher);
    let directory = files::directory("XDG_DATA_HOME", ".local/share")
        .ok_or_else(|| io::Error::other("HOME is not set"))?;
    let file = directory.join(format!("toolkits/scorep_toolkit_{:016x}.o", hasher.finish()));
    if !file.exists() {
        files::write(&file, &object)?;
    }
    Ok(vec!["-Xlinker".into(), file.into()])
}

fn note_object(root: &Path) -> object::write::Result<Vec<u8>> {
    let text = [root.as_os_str().as_bytes(), b"\0"].concat();
    let header = [OWNER.len() as u32, text.len() as u32, CUDA_TOOLKIT];
    let mut note = header.map(u32::to_le_bytes).concat();
    for part in [OWNER, &text] {
        note.extend(part);
        note.resize(note.len().next_multiple_of(4), 0);
    }
    let mut object = crate::elf::empty_object();
    let section = object.add_section(Vec::new(), ".note.scorep".into(), SectionKind::ReadOnlyData);
    object.section_mut(section).flags =
        SectionFlags::Elf { sh_type: elf::SHT_NOTE, sh_flags: elf::SHF_ALLOC };
    object.append_section_data(section, &note, 4);
    object.write()
}
