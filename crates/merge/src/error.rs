//! What can go wrong in a merge.

use std::path::{Path, PathBuf};

use scorep_model::TransportError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Transport(#[from] TransportError),
    /// Some rank could not contribute.
    #[error("{0}")]
    Rank(String),
    #[error("cannot write '{}': {cause}", path.display())]
    Write { path: PathBuf, cause: cubex::WriteError },
    #[error("cannot read back a temporary file in '{}': {cause}", directory.display())]
    Spool { directory: PathBuf, cause: scorep_model::ReadError },
}

impl Error {
    pub(crate) fn write(path: &Path, cause: impl Into<cubex::WriteError>) -> Self {
        Self::Write { path: path.into(), cause: cause.into() }
    }
}

/// Why a step that all ranks take together gave no result.
#[derive(Debug)]
pub enum Stopped {
    Failed(Error),
    /// Rank 0 knows the cause, and reports it.
    CalledOff,
}

impl Stopped {
    /// A rank that was called off has nothing to report.
    pub fn unless_called_off<T: Default>(outcome: Result<T, Self>) -> Result<T, Error> {
        outcome.or_else(|stopped| match stopped {
            Self::Failed(error) => Err(error),
            Self::CalledOff => Ok(T::default()),
        })
    }
}

impl<Cause: Into<Error>> From<Cause> for Stopped {
    fn from(cause: Cause) -> Self {
        Self::Failed(cause.into())
    }
}
