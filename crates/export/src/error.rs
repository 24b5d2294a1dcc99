//! Why an export fails.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the profile\n  cause: {0}")]
    Profile(#[from] cubex::ReadError),
    #[error("cannot export the profile\n  cause: it has no metric 'time'\n  help: --csv takes any")]
    NoTime,
    #[error(transparent)]
    Trace(#[from] otf2::Error),
    #[error("cannot export '{}'\n  cause: {cause}", .anchor.display())]
    Unfit { anchor: PathBuf, cause: &'static str },
    #[error(transparent)]
    Matching(#[from] scorep_waits::Error),
    #[error(
        "cannot sort the messages in a temporary file\n  cause: {0}\n  \
         help: set TMPDIR to a directory with free space"
    )]
    Scratch(io::Error),
    /// Of a stream. [`write_file`](crate::write_file) turns it into [`Self::Write`].
    #[error(transparent)]
    Output(#[from] io::Error),
    #[error(
        "cannot write '{}'\n  cause: {cause}\n  \
         help: name a file in a writable directory with free space",
        .path.display()
    )]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "will not write the export to '{}'\n  cause: {cause}\n  \
         help: the flag takes the file to write, as in: scorep-report DIR --csv out.csv",
        .path.display()
    )]
    Destination { path: PathBuf, cause: &'static str },
}
