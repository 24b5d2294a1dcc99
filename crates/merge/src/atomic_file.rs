//! Files that appear complete or not at all.

use std::fs::{self, File};
use std::path::Path;

use crate::Error;

/// Lets `fill` write under a temporary name, then renames that file to `path`.
pub fn write(path: &Path, fill: impl FnOnce(File) -> Result<(), Error>) -> Result<(), Error> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(format!(".{}.tmp", std::process::id()));
    let file = File::create(&temporary).map_err(|cause| Error::write(path, cause))?;
    fill(file)
        .and_then(|()| fs::rename(&temporary, path).map_err(|cause| Error::write(path, cause)))
        .inspect_err(|_| drop(fs::remove_file(&temporary)))
}
