//! The command that `scorep-run` becomes.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{self, Path};
use std::process::Command;

use anyhow::{Result, anyhow};
use scorep_config::Settings;

use crate::{Argument, RunOption, binary, preload_list};

const GATE: &str = "lib/libscorep_run.so";

/// `chosen` has the options that were given, each with its variable's value.
pub fn prepare(
    chosen: Vec<(&RunOption, OsString)>,
    program: &OsStr,
    arguments: &[OsString],
    prefix: &Path,
) -> Result<Command> {
    let mut variables = Vec::new();
    for (option, value) in chosen {
        let value = match option.argument {
            Argument::Path(_) if !value.is_empty() => path::absolute(value)?.into(),
            _ => value,
        };
        variables.push((OsString::from(option.variable), value));
    }
    // A bad value is better refused now than after a script's preparations.
    let settings = Settings::from_variables(variables.iter().cloned().chain(std::env::vars_os()))?;

    let file = which::which(program).unwrap_or_default();
    if settings.run_program.is_none_or(|name| name.file_name() == file.file_name()) {
        binary::check(&file)?;
    }
    let mut command = Command::new(program);
    command.args(arguments).envs(variables).env("SCOREP_RUN_COMMAND", file);
    command.env("SCOREP_RUN_PROCESS", std::process::id().to_string());
    command.env(preload_list::VARIABLE, preload_list::before_the_users(vec![prefix.join(GATE)])?);
    Ok(command)
}

/// Replaces this process, so that signals and the exit status need no passing on. Returns only if
/// the program cannot be started, with the status that a shell would give.
pub fn exec(mut command: Command) -> (anyhow::Error, u8) {
    let cause: io::Error = scorep_sigpipe::exec(&mut command);
    let (help, status) = match cause.kind() {
        ErrorKind::NotFound => {
            ("check its name and PATH; write ./NAME for a program in this directory", 127)
        }
        _ => ("name a program or a script that you may execute", 126),
    };
    let program = command.get_program().display();
    (anyhow!("cannot run '{program}'\n  cause: {cause}\n  help: {help}"), status)
}
