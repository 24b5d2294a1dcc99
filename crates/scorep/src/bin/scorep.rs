//! `scorep [flags] <compiler> <compiler arguments>`: builds a program that records a profile.

#![forbid(unsafe_code)]

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use scorep_driver::Invocation;
use scorep_driver::options::{self, Options, Request};

fn main() -> ExitCode {
    match run(env::args_os().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("scorep: error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(words: Vec<OsString>) -> Result<()> {
    // For installers, and so not in the help.
    if let [flag, prefix] = &words[..]
        && flag == "--install-runtime"
    {
        return Ok(scorep_bundle::install(Path::new(prefix))?);
    }
    let text = match options::parse(words)? {
        Request::Compile(options, command) => return compile(&options, &command),
        Request::Help(text) => text,
        Request::Version => scorep::version_line(),
        Request::Revision => {
            format!("scorep-rs {}, runtime {}", env!("CARGO_PKG_VERSION"), scorep_bundle::HASH)
        }
    };
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn compile(options: &Options, command: &Invocation) -> Result<()> {
    let plan = scorep_driver::plan(options, command, &scorep_bundle::prefix()?)?;
    for note in options.notes.iter().chain(&plan.notes) {
        eprintln!("scorep: note: {note}");
    }
    if options.verbosity >= 2 {
        plan.findings.iter().for_each(|finding| eprintln!("scorep: {finding}"));
    }
    if options.verbosity >= 1 {
        eprintln!("{}", plan.command);
    }
    if options.dry_run { Ok(()) } else { Err(plan.command.exec().into()) }
}
