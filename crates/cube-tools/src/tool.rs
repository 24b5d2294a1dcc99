//! What all the commands do around their work.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction};

use crate::Error;

/// Results go to `out`, everything else to `err`.
pub struct Console<'a> {
    pub name: &'a str,
    pub out: &'a mut dyn Write,
    pub err: &'a mut dyn Write,
}

impl Console<'_> {
    pub(crate) fn note(&mut self, text: impl Display) {
        _ = writeln!(self.err, "{}: note: {text}", self.name);
    }

    /// A file is still written when nobody reads about it.
    pub(crate) fn progress(&mut self, text: impl Display) {
        _ = writeln!(self.out, "{text}").and_then(|()| self.out.flush());
    }
}

/// A parsed command line.
pub trait Tool: clap::Parser {
    fn run(&self, console: &mut Console) -> Result<(), Error>;
}

/// Runs a command with the arguments of this process.
pub fn main<T: Tool>(version_line: &str) -> ExitCode {
    let version = Arg::new("version").long("version").action(ArgAction::SetTrue).exclusive(true);
    let command = T::command().args_override_self(true).arg(version.help("Print the version"));
    let name = command.get_name().to_owned();
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match command.try_get_matches() {
        Ok(matches) if matches.get_flag("version") => Ok(writeln!(out, "{version_line}")),
        Ok(matches) => match T::from_arg_matches(&matches) {
            Ok(tool) => tool
                .run(&mut Console { name: &name, out: &mut out, err: &mut io::stderr() })
                .map(Ok),
            Err(error) => return misused(&name, &error),
        },
        Err(help) if !help.use_stderr() => Ok(write!(out, "{help}")),
        Err(error) => return misused(&name, &error),
    };
    match outcome.and_then(|printed| Ok(printed.and_then(|()| out.flush())?)) {
        // A reader that has seen enough, such as `head`, is no error.
        Err(Error::Print(cause)) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "{name}: error: {error}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

fn misused(name: &str, error: &clap::Error) -> ExitCode {
    _ = write!(io::stderr(), "{name}: {error}");
    ExitCode::FAILURE
}
