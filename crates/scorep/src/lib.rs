//! What the scorep commands share. Each command, in `src/bin`, only parses, calls a library and
//! prints.

#![forbid(unsafe_code)]

pub mod cli;
pub mod hand_over;
mod installation;
pub mod manuals;
pub mod otf_profiler;
pub mod progress;

use std::io::{self, Write};
use std::process::ExitCode;

pub use installation::complete_installation;

/// The release of Score-P whose interfaces the commands follow. Site checks and language bindings
/// parse it, and need exactly one digit on each side of the dot.
pub const COMPATIBLE_VERSION: &str = "9.0";

/// The answer to `--version`.
pub fn version_line() -> String {
    format!(
        "Score-P {COMPATIBLE_VERSION} compatible: scorep-rs {}, an independent implementation",
        env!("CARGO_PKG_VERSION")
    )
}

/// The answer to `--revision`.
pub fn revision() -> String {
    format!("scorep-rs {}, runtime {}", env!("CARGO_PKG_VERSION"), scorep_bundle::HASH)
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut output = io::stdout();
    match output.write_all(text.as_ref()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Ends `command`, with its error if it had one.
pub fn conclude(command: &str, outcome: anyhow::Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{command}: error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Ends one of Scalasca's commands, whose errors have statuses of their own.
pub fn conclude_step(command: &str, outcome: Result<(), scorep_workflow::Failure>) -> ExitCode {
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    conclude(command, Err(failure.error));
    failure.status.into()
}

/// Prints the help, or what is wrong with a command line. Unlike clap's own, this status is 1.
pub fn conclude_usage(error: clap::Error) -> ExitCode {
    _ = error.print();
    u8::from(error.use_stderr()).into()
}

/// This installation, as the query tools describe it. Unpacks the runtime if need be.
pub fn build() -> anyhow::Result<scorep_query::Build> {
    let mut commands = std::env::current_exe()?;
    commands.pop();
    let runtime = scorep_bundle::prefix()?;
    Ok(scorep_query::Build { version: COMPATIBLE_VERSION, revision: revision(), commands, runtime })
}
