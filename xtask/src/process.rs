//! Running other programs.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A command that sees neither the caller's `SCOREP_*` settings nor the library path that cargo
/// sets, so that it behaves as it does for a new user.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"SCOREP_") {
            command.env_remove(name);
        }
    }
    if let Some(path) = std::env::var_os("LD_LIBRARY_PATH") {
        let target = crate::checkout::target();
        let kept = std::env::split_paths(&path).filter(|entry| !entry.starts_with(&target));
        command.env("LD_LIBRARY_PATH", std::env::join_paths(kept).unwrap_or_default());
    }
    command
}

/// The program and its arguments as one would type them.
pub fn show(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    shell_words::join(words.map(OsStr::to_string_lossy))
}

/// Runs `command` on our own terminal. It must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start `{}`", show(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", show(command));
    Ok(())
}

/// Shows `command`, then [`run`]s it.
pub fn announce(command: &mut Command) -> Result<()> {
    eprintln!("\n$ {}", show(command));
    run(command)
}

/// Runs `command`, which must succeed, and returns its standard output.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start `{}`", show(command)))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{}` failed ({})\n{errors}", show(command), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
