//! The driver's one kind of error.

use std::fmt::Display;

/// What failed, why, and what the user can do about it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(what: impl Display, cause: impl Display, help: impl Display) -> Self {
        Self(format!("{what}\n  cause: {cause}\n  help: {help}"))
    }

    /// Says where the faulty words came from.
    pub(crate) fn within(self, place: &str) -> Self {
        Self(format!("in {place}: {}", self.0))
    }
}

impl From<scorep_filter::Error> for Error {
    fn from(error: scorep_filter::Error) -> Self {
        Self(error.to_string())
    }
}
