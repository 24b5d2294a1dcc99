//! The command line of `scorep-recover`.

use std::path::PathBuf;

use clap::Parser;

pub const NAME: &str = "scorep-recover";

/// Writes the profile and the trace of a run that crashed, was killed or is still running.
///
/// It can be repeated, and changes nothing in a complete experiment.
#[derive(Parser)]
#[command(name = NAME)]
pub struct Arguments {
    /// Print the version
    #[arg(long)]
    pub version: bool,
    /// The experiment directory
    #[arg(value_name = "DIRECTORY", required_unless_present = "version")]
    pub directory: Option<PathBuf>,
}
