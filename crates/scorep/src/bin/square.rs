//! `square`: prepares an experiment's results, then scores or shows them.

#![forbid(unsafe_code)]

use clap::Parser;
use scorep_workflow::square::{self, Options};

fn main() -> std::process::ExitCode {
    match Options::try_parse() {
        Ok(options) => scorep::conclude_step("square", square::run(&options)),
        Err(usage) => scorep::conclude_usage(usage),
    }
}
