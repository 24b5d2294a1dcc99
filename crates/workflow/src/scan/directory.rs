//! Makes way for a new experiment. Nothing is ever deleted.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Error, Result, anyhow};

/// Fails unless a run could make `directory`, if need be after [`move_aside`].
pub fn check(directory: &Path, may_move_aside: bool) -> Result<()> {
    let is_around_us =
        || Some(env::current_dir().ok()?.starts_with(directory.canonicalize().ok()?));
    let (cause, help) = match () {
        () if !directory.exists() => return Ok(()),
        () if !directory.is_dir() => ("a file of that name exists", "name another with -e"),
        () if is_around_us() == Some(true) => {
            ("the program would run in it", "name a new one with -e")
        }
        () if may_move_aside => return Ok(()),
        () => ("it exists", "name another with -e, or set SCAN_OVERWRITE=yes to have it renamed"),
    };
    Err(refusal(directory, cause, help))
}

/// The new name ends in the time of the last change, so `scorep_*_sum` no longer matches it.
pub fn move_aside(directory: &Path) -> Result<PathBuf> {
    let attempt = || -> io::Result<PathBuf> {
        let changed = jiff::Zoned::try_from(fs::metadata(directory)?.modified()?);
        let stamp = changed.map_err(io::Error::other)?.strftime("%Y%m%d_%H%M");
        let named = |number: u32| {
            let mut name = directory.as_os_str().to_owned();
            name.push(format!("-{stamp}_{number}"));
            PathBuf::from(name)
        };
        let free = (1..u32::MAX).map(named).find(|path| fs::symlink_metadata(path).is_err());
        let aside = free.ok_or(io::ErrorKind::AlreadyExists)?;
        fs::rename(directory, &aside).map(|()| aside)
    };
    attempt().map_err(|cause| {
        refusal(
            directory,
            format!("the old one cannot be renamed: {cause}"),
            "name another with -e",
        )
    })
}

pub fn refusal(directory: &Path, cause: impl std::fmt::Display, help: &str) -> Error {
    anyhow!(
        "cannot create the experiment directory '{}'\n  cause: {cause}\n  help: {help}",
        directory.display()
    )
}
