//! The driver's one kind of error.

/// What failed, why, and what the user can do about it.
#[derive(Debug, thiserror::Error)]
#[error("{what}\n  cause: {cause}\n  help: {help}")]
pub struct Error {
    what: String,
    cause: String,
    help: String,
}

impl Error {
    pub(crate) fn new(what: impl ToString, cause: impl ToString, help: impl ToString) -> Self {
        Self { what: what.to_string(), cause: cause.to_string(), help: help.to_string() }
    }
}
