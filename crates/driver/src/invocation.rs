//! A command to run or show.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;
use std::{fmt, iter};

use crate::{Error, bypass, wrapper};

/// A program and its arguments.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Invocation {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

impl Invocation {
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env(wrapper::SWITCH, "off").env(bypass::NESTED, "1");
        command
    }

    /// Replaces this process, so that the caller sees the program's own output, status and
    /// signals. Returns only if the program cannot be started.
    pub fn exec(&self) -> Error {
        cannot_run(&self.program, scorep_sigpipe::exec(&mut self.command()))
    }
}

pub(crate) fn cannot_run(program: &OsStr, cause: impl fmt::Display) -> Error {
    Error::new(
        format!("cannot run the compiler '{}'", program.display()),
        cause,
        "check its name and PATH; the first word without a leading '-' is taken as the compiler",
    )
}

/// One line that a shell reads back as the same words.
impl fmt::Display for Invocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = iter::once(&self.program).chain(&self.arguments);
        formatter.write_str(&words.map(|word| quote(word)).collect::<Vec<_>>().join(" "))
    }
}

fn quote(word: &OsStr) -> String {
    let is_ordinary = |c: char| c.is_ascii_alphanumeric() || "-_=+,./:@".contains(c);
    match word.to_str() {
        // shell-words would quote every `-flag=value`.
        Some(flag) if flag.starts_with('-') && flag.chars().all(is_ordinary) => flag.to_owned(),
        Some(text) => shell_words::quote(text).into_owned(),
        None => format!("$'{}'", word.as_bytes().escape_ascii()),
    }
}
