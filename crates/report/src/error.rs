//! Why there is no report.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot read '{}'\n  cause: {cause}\n  \
         help: name an experiment directory, a .cubex profile or an .otf2 trace",
        .path.display()
    )]
    Path { path: PathBuf, cause: io::Error },
    #[error(
        "no experiment in '{}'\n  cause: neither it nor a directory in it holds a profile, a trace \
         or a checkpoint\n  help: run a program that was built with `scorep`, or name its results",
        .0.display()
    )]
    NoExperiment(PathBuf),
    #[error(
        "cannot recover '{}'\n  cause: {cause}\n  help: `scorep-recover` says what can be done",
        .path.display()
    )]
    Recovery { path: PathBuf, cause: scorep_merge::RecoverError },
    #[error(
        "cannot read the profile '{}'\n  cause: {cause}\n  \
         help: name a .cubex profile or an .otf2 trace; if it is a copy, copy it again",
        .path.display()
    )]
    Profile { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error(transparent)]
    Trace(#[from] scorep_waits::Error),
    #[error(
        "cannot keep the trace's profile in a temporary file\n  cause: {0}\n  \
         help: set TMPDIR to a directory with free space"
    )]
    Scratch(Box<dyn std::error::Error + Send + Sync>),
}
