//! Finding, showing and starting other commands.

use std::path::PathBuf;
use std::process::Command;
use std::{env, iter};

use anyhow::{Error, anyhow};

/// An error with the exit status that scripts expect of it.
#[derive(Debug)]
pub struct Failure {
    pub error: Error,
    pub status: u8,
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { error: error.into(), status: 1 }
    }
}

/// The command `name` of this installation, even if a site's own comes first on the `PATH`.
pub fn own(name: &str) -> Command {
    let beside = env::current_exe().map(|this| this.with_file_name(name));
    Command::new(beside.ok().filter(|path| path.is_file()).unwrap_or(PathBuf::from(name)))
}

/// As one would type it.
pub fn line(command: &Command) -> String {
    let words = iter::once(command.get_program()).chain(command.get_args());
    shell_words::join(words.map(|word| word.to_string_lossy()))
}

/// Becomes `command`, so that its signals and exit status need no passing on.
pub fn exec(mut command: Command) -> Failure {
    let cause = scorep_sigpipe::exec(&mut command);
    Failure { error: cannot_run(&command, cause), status: 2 }
}

pub fn cannot_run(command: &Command, cause: std::io::Error) -> Error {
    let program = command.get_program().display();
    anyhow!("cannot run '{program}'\n  cause: {cause}\n  help: check its name and PATH")
}

/// Prints a line. Unlike `println!`, this survives `| head`.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stdout(), $($text)*);
    }};
}
pub(crate) use say;
