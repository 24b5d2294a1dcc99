//! What can go wrong, with its cause and remedy.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use scorep_filter::printable;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot read the profile {}\n  cause: {cause}\n  help: {}",
        quoted(path),
        read_help(path)
    )]
    Read { path: PathBuf, cause: String },
    #[error(
        "cannot write {}\n  cause: {cause}\n  help: choose a place that is writable and has room",
        quoted(path)
    )]
    Write { path: PathBuf, cause: String },
    #[error("{what}\n  help: {help}")]
    Refused { what: String, help: String },
    #[error("cannot print: {0}")]
    Print(#[from] io::Error),
}

impl Error {
    pub(crate) fn read(path: &Path, cause: impl Display) -> Self {
        Self::Read { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn write(path: &Path, cause: impl Display) -> Self {
        Self::Write { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn refused(what: impl Display, help: impl Display) -> Self {
        Self::Refused { what: printable(&what.to_string()), help: printable(&help.to_string()) }
    }
}

pub(crate) fn quoted(path: &Path) -> String {
    format!("'{}'", printable(&path.to_string_lossy()))
}

fn read_help(path: &Path) -> &'static str {
    match path.exists() {
        true => "give the .cubex file of a finished run; if this is a copy, copy it again",
        false => "a run leaves profile.cubex in a directory scorep-*, where it was started",
    }
}
