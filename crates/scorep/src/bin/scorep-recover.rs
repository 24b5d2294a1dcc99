//! `scorep-recover DIRECTORY`: the results of a run that did not reach its end.

#![forbid(unsafe_code)]

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;
use scorep::cli::recover::{Arguments, NAME};

use scorep_merge::partial::{self, Partial};
use scorep_merge::{RecoverError, Recovery};

const LISTED_PLACES: usize = 20;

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
        standstill(&partial)
    ))
}

fn standstill(partial: &Partial) -> String {
    let places = scorep_report::standstill::places(partial);
    let lines: String = places.iter().take(LISTED_PLACES).map(|it| format!("{it}\n")).collect();
    match places.len().saturating_sub(LISTED_PLACES) {
        0 => lines,
        more => format!("{lines}and {more} more places, which {} lists\n", partial::FILE_NAME),
    }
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
