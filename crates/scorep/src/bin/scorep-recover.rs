//! `scorep-recover DIRECTORY`: the results of a run that did not reach its end.

#![forbid(unsafe_code)]

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;
use scorep::cli::recover::{Arguments, NAME};
use scorep::standstill::Standstill;
use scorep_merge::{RecoverError, Recovery};

fn main() -> ExitCode {
    let text = match Arguments::parse() {
        Arguments { version: false, directory: Some(directory) } => recover(&directory),
        _ => Ok(scorep::version_line() + "\n"),
    };
    scorep::conclude(NAME, text.and_then(|text| Ok(scorep::print(text)?)))
}

fn recover(directory: &Path) -> Result<String> {
    let shown = directory.display();
    let recovery = scorep_merge::recover(directory).map_err(|cause| {
        anyhow!("cannot recover '{shown}'\n  cause: {cause}\n  help: {}", remedy(&cause))
    })?;
    let Recovery::Partial(partial) = recovery else {
        return Ok(format!("'{shown}' is complete; nothing was changed\n"));
    };
    partial.warnings.iter().for_each(|warning| eprintln!("{NAME}: warning: {warning}"));
    let files = partial.files.join(" and ");
    Ok(format!(
        "Recovered {files} in '{shown}'.\nPartial: {}.\n\n{}",
        partial.reason,
        Standstill(&partial)
    ))
}

fn remedy(error: &RecoverError) -> &'static str {
    match error {
        RecoverError::Read { .. } => "name a run's experiment directory, such as scorep-*",
        RecoverError::Nothing | RecoverError::Unreadable(_) => {
            "if the job is running, try again later; a shorter SCOREP_CHECKPOINT_INTERVAL makes checkpoints earlier"
        }
        RecoverError::Merge(_) => {
            "copy the directory to a place with room that you can write to, and name the copy"
        }
    }
}
