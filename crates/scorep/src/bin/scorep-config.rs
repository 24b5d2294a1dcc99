//! `scorep-config <question> [options]`: prints the flags that `scorep` would add.

#![forbid(unsafe_code)]

use std::env;
use std::process::ExitCode;

use anyhow::Result;

fn main() -> ExitCode {
    scorep::conclude("scorep-config", run())
}

fn run() -> Result<()> {
    let answer = scorep_query::config::answer(env::args_os().skip(1), &scorep::build()?)?;
    answer.notes.iter().for_each(|note| eprintln!("scorep-config: note: {note}"));
    Ok(scorep::print(answer.text.as_encoded_bytes())?)
}
