//! `scan`: runs a program with measurement, and analyses its trace.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use scorep_workflow::scan::{self, Options};

fn main() -> ExitCode {
    match Options::from_words(std::env::args_os()).map(|options| scan::run(&options)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(failure)) => {
            scan::note(format_args!("Abort: {}", failure.error));
            failure.status.into()
        }
        Err(usage) => scorep::conclude_usage(usage),
    }
}
