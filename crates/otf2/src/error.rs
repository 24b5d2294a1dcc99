//! Why an archive cannot be read.

use std::io;
use std::path::{Path, PathBuf};

/// Names the file, the cause and a remedy. It is one word wide, since every event may bring one.
#[derive(Debug, thiserror::Error)]
#[error("cannot read '{}'\n  cause: {}\n  help: {}", .0.0.display(), .0.1, .0.1.remedy())]
pub struct Error(Box<(PathBuf, Problem)>);

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Io(io::Error),
    #[error("it is not an OTF2 anchor file")]
    NoAnchor,
    #[error("the archive uses {0}")]
    Unsupported(&'static str),
    /// All that came before has been delivered.
    #[error("the file is cut off after {at} bytes")]
    Cut { at: u64 },
    #[error("the file is damaged near byte {at}: {what}")]
    Damaged { at: u64, what: &'static str },
    #[error("the trace has no location {0}")]
    NoSuchLocation(u64),
}

impl Error {
    pub(crate) fn new(path: &Path, problem: Problem) -> Self {
        Self(Box::new((path.to_owned(), problem)))
    }

    pub fn path(&self) -> &Path {
        &self.0.0
    }

    pub fn problem(&self) -> &Problem {
        &self.0.1
    }

    /// Whether the file is not there.
    pub fn is_absent(&self) -> bool {
        matches!(self.problem(), Problem::Io(cause) if cause.kind() == io::ErrorKind::NotFound)
    }

    /// Whether it is what a crash or a full disk leaves, as opposed to damage.
    pub fn is_loss(&self) -> bool {
        self.is_absent() || matches!(self.problem(), Problem::Cut { .. })
    }
}

impl Problem {
    fn remedy(&self) -> &'static str {
        match self {
            Self::Io(_) => {
                "a trace is NAME.otf2, NAME.def and the directory NAME, and all must be readable"
            }
            Self::NoAnchor => "name the file that ends in .otf2, usually traces.otf2",
            Self::Unsupported(_) => "use tools that are built on the OTF2 library",
            Self::Cut { .. } => {
                "check that the run ended, that the disk had room and that the copy is complete"
            }
            Self::Damaged { .. } => "copy the trace again from its source, or repeat the run",
            Self::NoSuchLocation(_) => "`otf2-print -G` lists the locations",
        }
    }
}
