//! Letting a site's own build of a command run in place of ours.

use std::env;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

const SIGNATURE: &str = "scorep-rs";

/// What a command that hands over must print for `--version`, so that its copies know it.
pub const VERSION: &str = concat!("(scorep-rs) ", env!("CARGO_PKG_VERSION"));

/// Becomes the first working `command` on the `PATH` that is not ours. Returns if there is none, or
/// if the variable `switch` is set to anything but 0.
pub fn to_another(command: &str, switch: &str) -> Result<()> {
    if env::var_os(switch).is_some_and(|value| !value.is_empty() && value != "0") {
        return Ok(());
    }
    let this = env::current_exe().and_then(fs::canonicalize).ok();
    let mut others = which::which_all(command).into_iter().flatten();
    match others.find(|path| fs::canonicalize(path).ok() != this && is_foreign(path, switch)) {
        Some(other) => Err(scorep_sigpipe::exec(Command::new(&other).args(env::args_os().skip(1))))
            .with_context(|| format!("cannot run '{}'; set {switch}=1", other.display())),
        None => Ok(()),
    }
}

/// Asking, unlike looking at the file, also sees through scripts that call a copy of ours.
fn is_foreign(program: &Path, switch: &str) -> bool {
    let answer =
        Command::new(program).arg("--version").env(switch, "1").stdin(Stdio::null()).output();
    answer.is_ok_and(|answer| {
        answer.status.success() && !String::from_utf8_lossy(&answer.stdout).contains(SIGNATURE)
    })
}
