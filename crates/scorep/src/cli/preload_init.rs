//! The command line of `scorep-preload-init`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, Parser};

pub const NAME: &str = "scorep-preload-init";

/// Prints the LD_PRELOAD that measures an application which was never instrumented.
///
/// Other flags that start with `--` go to scorep-config. The defaults are --thread=pthread, and
/// --mpp=mpi if the application calls MPI. scorep-run needs no such preparation.
#[derive(Parser)]
#[command(name = NAME, args_override_self = true)]
pub struct Arguments {
    /// Print the version
    #[arg(long)]
    pub version: bool,
    /// Print nothing but the value
    #[arg(long)]
    pub value_only: bool,
    /// Show what scorep-config is asked
    #[arg(long)]
    pub verbose: bool,
    /// Remove the files of an earlier call
    #[arg(long, value_name = "FILE")]
    pub clean: Option<PathBuf>,
    /// The program to measure
    pub application: Option<PathBuf>,
    /// Where to make .scorep_preload. Default: beside the application
    pub directory: Option<PathBuf>,
}

/// Our own arguments, and the flags for `scorep-config`.
pub fn parse(words: impl Iterator<Item = OsString>) -> (Arguments, Vec<OsString>) {
    let mut command = Arguments::command();
    command.build();
    let mut are_flags_over = false;
    let (theirs, ours): (Vec<_>, Vec<_>) = words.partition(|word| {
        are_flags_over |= word == "--";
        let word = word.to_string_lossy();
        let name = word.strip_prefix("--").and_then(|flag| flag.split('=').next());
        !are_flags_over && name.is_some() && command.get_arguments().all(|it| it.get_long() != name)
    });
    (Arguments::parse_from(ours), theirs)
}
