//! Compares runs by call path: a [`Diff`] of two, or the [`Scaling`] of several. Both serialise to
//! the JSON that `docs/compare.md` describes, and display as the terminal's text. Memory holds a
//! few rows of one profile and a few numbers per call path, never a matrix.

#![forbid(unsafe_code)]

mod diff;
mod paths;
mod run;
mod scaling;
mod text;

pub use diff::{Change, Diff, Gate, Threshold};
pub use paths::{CallPath, names_along};
pub use run::{Input, Run, Usage};
pub use scaling::{Law, Point, Scaling, Trend};

/// Of the JSON. Fields may be added without raising it.
pub const SCHEMA_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the profile of '{run}'\n  cause: {cause}")]
    Read { run: String, cause: cubex::ReadError },
    #[error(
        "cannot compare '{run}'\n  cause: it has no measured time\n  \
         help: name the directory of a run, or its profile.cubex"
    )]
    NoTime { run: String },
    #[error(
        "cannot judge the run time of '{run}'\n  cause: the run did not end normally: {why}\n  \
         help: repeat the run, or leave out --fail-above to compare what there is"
    )]
    Partial { run: String, why: String },
    #[error(
        "one run shows no scaling\n  help: name runs at two or more numbers of ranks or threads"
    )]
    TooFewRuns,
    #[error(
        "'{first}' and '{second}' are runs of the same size\n  \
         cause: ranks times threads is {cores} in both\n  \
         help: name one run per size, or compare these two with --diff"
    )]
    SameSize { first: String, second: String, cores: usize },
}
