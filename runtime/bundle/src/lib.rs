//! Carries the run-time libraries inside the commands, because `cargo install` installs only
//! executables. The build script builds them; this crate writes them below a prefix, or finds
//! the prefix that already has them.

#![forbid(unsafe_code)]

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, iter};

/// One file of the runtime.
pub struct File {
    /// Relative to the installation prefix.
    pub path: &'static str,
    pub bytes: &'static [u8],
}

pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Identifies the names and contents of [`FILES`].
pub const HASH: &str = env!("BUNDLE_HASH");

/// Written last, so it vouches for the other files.
const STAMP: File = File { path: "share/scorep/runtime-id", bytes: HASH.as_bytes() };

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot write the runtime to '{}'\n  cause: {cause}\n  \
         help: choose a prefix that you can write to", .prefix.display()
    )]
    Install { prefix: PathBuf, cause: io::Error },
    #[error(
        "cannot unpack the runtime\n{causes}  \
         help: set XDG_DATA_HOME to a writable directory that the compute nodes see"
    )]
    Unpack { causes: String },
    #[error(
        "cannot find the running executable\n  cause: {0}\n  help: check that /proc is mounted"
    )]
    Executable(io::Error),
}

/// Writes the runtime below `prefix`. Each file is replaced in one step, so running programs and
/// concurrent calls are unharmed.
pub fn install(prefix: &Path) -> Result<(), Error> {
    write_all(prefix).map_err(|cause| Error::Install { prefix: prefix.to_owned(), cause })
}

/// The absolute prefix that holds this command's runtime, which is unpacked first if need be.
pub fn prefix() -> Result<PathBuf, Error> {
    locate(&env::current_exe().map_err(Error::Executable)?, data_home())
}

fn locate(executable: &Path, data_home: Option<PathBuf>) -> Result<PathBuf, Error> {
    let own = own_prefix(executable);
    if is_complete(own) {
        return Ok(own.to_owned());
    }
    let places: Vec<PathBuf> = iter::once(own.join("lib"))
        .chain(data_home)
        .map(|base| base.join("scorep").join(format!("runtime-{HASH}")))
        .collect();
    if let Some(place) = places.iter().find(|place| is_complete(place)) {
        return Ok(place.clone());
    }
    let mut causes = String::new();
    for place in places {
        match write_all(&place) {
            Ok(()) => return Ok(place),
            Err(cause) => causes += &format!("  cause: '{}': {cause}\n", place.display()),
        }
    }
    Err(Error::Unpack { causes })
}

/// The directory above `bin`. Elsewhere it is the executable's own: the one above may be anybody's.
fn own_prefix(executable: &Path) -> &Path {
    let directory = executable.parent().unwrap_or(executable);
    directory.parent().filter(|_| directory.ends_with("bin")).unwrap_or(directory)
}

fn data_home() -> Option<PathBuf> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    absolute("XDG_DATA_HOME").or_else(|| Some(absolute("HOME")?.join(".local/share")))
}

/// Sizes are checked too, since scratch file systems purge old files one by one.
fn is_complete(prefix: &Path) -> bool {
    let has_size = |file: &File| {
        fs::metadata(prefix.join(file.path)).is_ok_and(|it| it.len() == file.bytes.len() as u64)
    };
    is_current(prefix, &STAMP) && FILES.iter().all(has_size)
}

fn is_current(prefix: &Path, file: &File) -> bool {
    fs::read(prefix.join(file.path)).is_ok_and(|bytes| bytes == file.bytes)
}

fn write_all(prefix: &Path) -> io::Result<()> {
    for file in FILES.iter().chain([&STAMP]).filter(|file| !is_current(prefix, file)) {
        let path = prefix.join(file.path);
        let directory = path.parent().unwrap_or(prefix);
        fs::create_dir_all(directory)?;
        let mode = if file.path.ends_with(".so") { 0o755 } else { 0o644 };
        let mut temporary = tempfile::Builder::new()
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(directory)?;
        temporary.write_all(file.bytes)?;
        // A twin that was quicker keeps its file: on NFS, replacing it breaks those who have it open.
        if let Err(taken) = temporary.persist_noclobber(&path)
            && !is_current(prefix, file)
        {
            taken.file.persist(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_installed_prefix_is_used_until_its_stamp_differs() {
        let root = tempfile::tempdir().unwrap();
        let executable = root.path().join("bin/scorep");
        install(root.path()).unwrap();
        assert_eq!(locate(&executable, None).unwrap(), root.path());

        fs::write(root.path().join(STAMP.path), "another build").unwrap();
        let unpacked = root.path().join(format!("lib/scorep/runtime-{HASH}"));
        assert_eq!(locate(&executable, None).unwrap(), unpacked);
    }

    #[test]
    fn a_purged_file_is_written_again() {
        let root = tempfile::tempdir().unwrap();
        let executable = root.path().join("scorep");
        let prefix = locate(&executable, None).unwrap();
        assert!(prefix.starts_with(root.path()));
        fs::remove_file(prefix.join(FILES[0].path)).unwrap();
        locate(&executable, None).unwrap();
        assert!(is_current(&prefix, &FILES[0]));
    }

    #[test]
    fn an_unwritable_prefix_falls_back_to_the_data_directory() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("lib"), "not a directory").unwrap();
        let executable = root.path().join("bin/scorep");
        let data = root.path().join("data");
        assert!(locate(&executable, Some(data.clone())).unwrap().starts_with(data));
        assert!(locate(&executable, None).unwrap_err().to_string().contains("XDG_DATA_HOME"));
    }
}
