//! Why an analysis fails.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Trace(#[from] otf2::Error),
    #[error(
        "cannot analyse '{}'\n  cause: {cause}\n  help: `otf2-print -G` shows what it defines",
        .anchor.display()
    )]
    Unfit { anchor: PathBuf, cause: &'static str },
    #[error(
        "cannot keep intermediate results in '{}'\n  cause: {cause}\n  \
         help: give --scratch a directory with free space, which all ranks share",
        .directory.display()
    )]
    Scratch { directory: PathBuf, cause: io::Error },
    #[error(
        "cannot write '{}'\n  cause: {cause}\n  \
         help: the trace's directory must be writable and have free space; or link its \
         files into one that is (ln -s DIRECTORY/* .), and run scout there",
        .path.display()
    )]
    Write { path: PathBuf, cause: cubex::WriteError },
    #[error(
        "rank {rank} of {ranks} does not answer\n  \
         cause: it has left no sign of life in '{}' for {seconds} s\n  \
         help: start scout on all ranks, with a directory that they share; or raise --timeout; \
         or pass --alone",
        .directory.display()
    )]
    Silent { rank: usize, ranks: usize, directory: PathBuf, seconds: u64 },
    #[error("another rank has failed: {0}")]
    Elsewhere(String),
}
