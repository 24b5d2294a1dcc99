//! The names of files, as the kernel gives them. All of this may run in a signal handler, within
//! `contain`.

use std::ffi::{CStr, CString, c_int};
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_core::marks::ParameterText;
use scorep_core::{lock, remark};

/// Of one process.
const MAX_FILES: usize = 100_000;
const OTHER_FILES: &str = "(other files)";

pub struct File {
    pub path: String,
    pub parameter: ParameterText,
}

/// A leaf.
static FILES: LazyLock<Mutex<FxHashMap<&'static str, &'static File>>> =
    LazyLock::new(Mutex::default);

pub fn file(path: &str) -> &'static File {
    let (known, count) = {
        let files = lock(&FILES);
        (files.get(path).copied(), files.len())
    };
    if known.is_none() && count >= MAX_FILES && path != OTHER_FILES {
        remark(
            &format!(
                "a process used over {MAX_FILES} files; the rest are shown as '{OTHER_FILES}'"
            ),
            None,
        );
        return file(OTHER_FILES);
    }
    known.unwrap_or_else(|| {
        let new = File { path: path.into(), parameter: ParameterText::define(path.into()) };
        let new: &'static File = Box::leak(Box::new(new));
        *lock(&FILES).entry(&new.path).or_insert(new)
    })
}

fn path_of(descriptor: c_int) -> Option<String> {
    let target = std::fs::read_link(format!("/proc/thread-self/fd/{descriptor}")).ok()?;
    let target = target.to_string_lossy();
    Some(match target.split_once(":[") {
        // The number would make each a file of its own.
        Some((kind @ ("pipe" | "socket"), _)) => kind.into(),
        _ => target.strip_suffix(" (deleted)").unwrap_or(&target).into(),
    })
}

/// The file behind an open descriptor.
pub fn opened(descriptor: c_int) -> &'static File {
    file(&path_of(descriptor).unwrap_or_else(|| format!("descriptor {descriptor}")))
}

/// The file that was at `path`, which counts from `directory`.
pub fn deleted(directory: c_int, path: &CStr) -> &'static File {
    let bytes = path.to_bytes();
    let end = bytes.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1);
    let start = bytes[..end].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let parent = CString::new([&bytes[..start], b"."].concat()).unwrap_or_default();
    let flags = libc::O_PATH | libc::O_CLOEXEC;
    // SAFETY: the path is a C string, and the descriptor is ours. Unlike the C library's functions,
    // the system calls are no cancellation points.
    let parent = unsafe {
        let descriptor =
            libc::syscall(libc::SYS_openat, directory, parent.as_ptr(), flags) as c_int;
        let found = path_of(descriptor);
        libc::syscall(libc::SYS_close, descriptor);
        found
    };
    let name = String::from_utf8_lossy(&bytes[start..end]);
    let join = |parent: String| format!("{}/{name}", parent.trim_end_matches('/'));
    file(&parent.map_or_else(|| path.to_string_lossy().into(), join))
}
