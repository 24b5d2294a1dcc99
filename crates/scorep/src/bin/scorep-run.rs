//! `scorep-run [options] COMMAND...`: measures a program that was never instrumented.

#![forbid(unsafe_code)]

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use scorep::cli::run::{self, COMMAND, NAME, VERSION};
use scorep_run::launch;

fn main() -> ExitCode {
    start().unwrap_or_else(|error| scorep::conclude(NAME, Err(error)))
}

fn start() -> Result<ExitCode> {
    let matches = run::command().get_matches();
    let words: Vec<OsString> = matches.get_many(COMMAND).into_iter().flatten().cloned().collect();
    let Some((program, arguments)) = words.split_first().filter(|_| !matches.get_flag(VERSION))
    else {
        scorep::print(scorep::version_line() + "\n")?;
        return Ok(ExitCode::SUCCESS);
    };
    let prefix = scorep_bundle::prefix()?;
    let (error, status) =
        launch::exec(launch::prepare(run::chosen(&matches), program, arguments, &prefix)?);
    scorep::conclude(NAME, Err(error));
    Ok(status.into())
}
