//! `scorep [flags] <compiler> <compiler arguments>`: builds a program that records a profile.

#![forbid(unsafe_code)]

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use scorep_driver::options::{self, Options, Request};
use scorep_driver::{Invocation, Plan, bypass, ccache, wrapper};

fn main() -> ExitCode {
    scorep::conclude("scorep", run(env::args_os().skip(1).collect()))
}

fn run(words: Vec<OsString>) -> Result<()> {
    // `--install-runtime` is for installers and `--as-wrapper` for the wrappers, so the help has neither.
    if let [flag, prefix] = &words[..]
        && flag == "--install-runtime"
    {
        scorep_bundle::install(Path::new(prefix))?;
        scorep::complete_installation();
        return Ok(());
    }
    scorep::complete_installation();
    let request = match &words[..] {
        [flag, name, words @ ..] if flag == "--as-wrapper" => {
            wrapper::parse(name, words, env::current_exe()?.parent().unwrap_or(Path::new("/")))?
        }
        _ => options::parse(words)?,
    };
    let text = match request {
        Request::Compile(options, command) => return compile(&options, command),
        Request::Plain(command) => return exec(command, None),
        Request::Help(text) => text,
        Request::Version => scorep::version_line(),
        Request::Revision => scorep::revision(),
    };
    Ok(scorep::print(format!("{}\n", text.trim_end()))?)
}

fn compile(options: &Options, command: Invocation) -> Result<()> {
    let plan = match bypass::reason(&command) {
        Some(reason) => Plan::unchanged(command, reason),
        None => scorep_driver::plan(options, &command, &scorep_bundle::prefix()?)?,
    };
    for note in &plan.notes {
        eprintln!("scorep: note: {note}");
    }
    if options.verbosity >= 2 {
        plan.findings.iter().for_each(|finding| eprintln!("scorep: {finding}"));
    }
    // ccache hashes what is printed, and its command names a temporary file.
    if options.verbosity >= 1 && !ccache::is_asking(&plan.command) {
        eprintln!("{}", plan.command);
    }
    if options.dry_run { Ok(()) } else { exec(plan.command, Some(options)) }
}

fn exec(mut command: Invocation, options: Option<&Options>) -> Result<()> {
    if ccache::is_asking(&command) {
        eprintln!("{}", ccache::answer(&mut command, options, &scorep_bundle::prefix()?)?);
    }
    Err(command.exec().into())
}
