//! What `scorep-config` and `scorep-info` answer. Flags come from the driver and features from the
//! tables that implement them, so no answer is kept twice.

#![forbid(unsafe_code)]

pub mod config;
pub mod doctor;
mod host;
pub mod summary;
mod support;

use std::path::PathBuf;

/// The installation that is asked about.
pub struct Build {
    /// The release of Score-P that it stands in for.
    pub version: &'static str,
    /// Tells this build from all others.
    pub revision: String,
    /// The directory of the commands.
    pub commands: PathBuf,
    /// The prefix that holds the runtime.
    pub runtime: PathBuf,
}
