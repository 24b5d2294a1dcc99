//! Finding debug information that was moved out of a binary, in the places where GDB looks.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::Object;

use crate::elf::Elf;

const SYSTEM_DIRECTORY: &str = "/usr/lib/debug";

/// The separate debug file of `binary`. One from another build is never taken.
pub fn find(binary: &Elf) -> Option<Elf> {
    by_build_id(Path::new(SYSTEM_DIRECTORY), binary.build_id()).or_else(|| by_debug_link(binary))
}

/// The file into which `dwz` moved what several debug files have in common.
pub fn find_supplement(debug_file: &Elf) -> Option<Elf> {
    let (name, build_id) = debug_file.parse()?.gnu_debugaltlink().ok()??;
    let path = debug_file.path().parent()?.join(OsStr::from_bytes(name));
    open_build(&path, build_id).or_else(|| by_build_id(Path::new(SYSTEM_DIRECTORY), build_id))
}

fn open_build(path: &Path, build_id: &[u8]) -> Option<Elf> {
    Elf::open(path).ok().filter(|file| file.build_id() == build_id)
}

fn by_build_id(directory: &Path, build_id: &[u8]) -> Option<Elf> {
    let (first, rest) = build_id.split_first()?;
    let rest: String = rest.iter().map(|byte| format!("{byte:02x}")).collect();
    open_build(&directory.join(format!(".build-id/{first:02x}/{rest}.debug")), build_id)
}

fn by_debug_link(binary: &Elf) -> Option<Elf> {
    let (name, checksum) = binary.parse()?.gnu_debuglink().ok()??;
    let home = binary.path().parent()?;
    let mirror = Path::new(SYSTEM_DIRECTORY).join(home.strip_prefix("/").unwrap_or(home));
    let directories: [PathBuf; 3] = [home.into(), home.join(".debug"), mirror];
    (directories.iter())
        .map(|directory| directory.join(OsStr::from_bytes(name)))
        .filter(|path| path != binary.path())
        .filter_map(|path| Elf::open(&path).ok())
        .find(|file| match binary.build_id() {
            [] => crc32fast::hash(file.bytes()) == checksum,
            build_id => file.build_id() == build_id,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_id_finds_only_its_own_build() {
        let directory = tempfile::tempdir().unwrap();
        let program = std::env::current_exe().unwrap();
        let right = Elf::open(&program).unwrap().build_id().to_vec();
        for (build_id, is_found) in [(right, true), (vec![1, 2, 3], false)] {
            let hex: String = build_id.iter().map(|byte| format!("{byte:02x}")).collect();
            let folder = directory.path().join(".build-id").join(&hex[..2]);
            std::fs::create_dir_all(&folder).unwrap();
            std::os::unix::fs::symlink(&program, folder.join(format!("{}.debug", &hex[2..])))
                .unwrap();
            assert_eq!(by_build_id(directory.path(), &build_id).is_some(), is_found);
        }
    }
}
