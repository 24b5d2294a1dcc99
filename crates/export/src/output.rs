//! Files that appear whole or not at all.

use std::fs::{File, Permissions};
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::Error;

const BUFFER: usize = 256 << 10;
const RESULT_EXTENSIONS: [&str; 4] = ["cubex", "otf2", "def", "evt"];

/// Refuses what looks like the input, which is easily given in the place of the output.
pub fn check_destination(path: &Path) -> Result<(), Error> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let extension = target.extension().unwrap_or_default();
    let cause = if target.is_dir() {
        "it is a directory"
    } else if RESULT_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) {
        "that is the name of a measurement's own file"
    } else {
        return Ok(());
    };
    Err(Error::Destination { path: path.into(), cause })
}

/// Replaces `path` once `fill` has succeeded. A link, a pipe or a device is written through.
pub fn write_file<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    check_destination(path)?;
    replace(path, fill).map_err(|error| match error {
        Error::Output(cause) => Error::Write { path: path.into(), cause },
        other => other,
    })
}

fn replace<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(BUFFER, file);
        let result = fill(&mut out)?;
        out.flush()?;
        Ok::<_, Error>(result)
    };
    if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
        return fill(&File::create(path)?);
    }
    let directory = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    // Says what is wrong without the temporary name.
    directory.metadata()?;
    let draft = tempfile::Builder::new()
        .prefix(".scorep-export-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(directory)?;
    let result = fill(draft.as_file())?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(result)
}
