//! The files that the driver keeps in the user's home.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// `scorep` in the XDG directory that `variable` names, or else in `default` below the home.
pub(crate) fn directory(variable: &str, default: &str) -> Option<PathBuf> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(absolute(variable).or_else(|| Some(absolute("HOME")?.join(default)))?.join("scorep"))
}

/// Replaces `file` in one step, since other commands of a parallel build may be reading it.
pub(crate) fn write(file: &Path, content: &[u8]) -> io::Result<()> {
    let directory = file.parent().unwrap_or(file);
    fs::create_dir_all(directory)?;
    let mut temporary = tempfile::NamedTempFile::new_in(directory)?;
    temporary.write_all(content)?;
    temporary.persist(file)?;
    Ok(())
}
