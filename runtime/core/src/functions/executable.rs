//! Finds the program's own file.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// A link that still leads to the running file after a rebuild has replaced it. There is none for
/// a program started as `ld.so ./app`, where the kernel takes the loader for the program.
pub fn lasting_link() -> Option<&'static Path> {
    // SAFETY: no preconditions.
    let has_interpreter = unsafe { libc::getauxval(libc::AT_BASE) } != 0;
    has_interpreter.then_some(Path::new("/proc/self/exe"))
}

pub fn path() -> Option<PathBuf> {
    if let Some(link) = lasting_link() {
        return link.read_link().ok();
    }
    // The loader has pointed this at the program's headers.
    // SAFETY: no preconditions.
    let headers = unsafe { libc::getauxval(libc::AT_PHDR) } as usize;
    let maps = std::fs::read("/proc/self/maps").ok()?;
    maps.split(|&byte| byte == b'\n').find_map(|line| file_mapped_at(headers, line))
}

/// `line` holds a range, permissions, an offset, a device, an inode and a path.
fn file_mapped_at(address: usize, line: &[u8]) -> Option<PathBuf> {
    let mut fields = line.splitn(6, |&byte| byte == b' ');
    let (start, end) = str::from_utf8(fields.next()?).ok()?.split_once('-')?;
    let number = |digits| usize::from_str_radix(digits, 16).ok();
    let path = fields.nth(4)?.trim_ascii_start();
    (number(start)?..number(end)?).contains(&address).then(|| OsStr::from_bytes(path).into())
}
