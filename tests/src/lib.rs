//! Support for the end-to-end suites in `tests/suites`: the installed commands, the outside
//! readers, and one rule for tests that cannot run.

#![forbid(unsafe_code)]

pub mod judge;
pub mod listing;
pub mod manual;
pub mod profile;
pub mod project;
pub mod run;
mod teams;
pub mod trace;
pub mod tree;

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use xtask::install::Installation;

/// The product as a user has it, built and installed under `target/` on first use.
pub fn installation() -> &'static Installation {
    static INSTALLATION: LazyLock<anyhow::Result<Installation>> =
        LazyLock::new(Installation::in_target);
    INSTALLATION.as_ref().unwrap_or_else(|error| panic!("cannot install the commands: {error:#}"))
}

/// One of the installed commands, such as `scorep` or `scorep-score`.
pub fn command(name: &str) -> Command {
    installation().command(name)
}

/// The exit status of a [`time_limited`] command that had to be stopped.
pub const TIMED_OUT: i32 = 124;

/// Runs `program` with none of the caller's `SCOREP_*` settings, and stops it if it hangs.
pub fn time_limited(program: impl AsRef<OsStr>) -> Command {
    let mut command = xtask::process::isolated("timeout");
    command.args(["--kill-after=5", "90"]).arg(program);
    command
}

/// A Python that has the packages of `tests/requirements.txt`.
pub fn python() -> Command {
    static PYTHON: LazyLock<anyhow::Result<PathBuf>> = LazyLock::new(xtask::python::interpreter);
    Command::new(PYTHON.as_ref().unwrap_or_else(|error| panic!("cannot set up Python: {error:#}")))
}

/// Says that the current test cannot run, and fails it when `CI` is set.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "a test may not be skipped in CI: {reason}");
    skip_on_this_machine(reason);
}

/// Like [`skip`] for a lack that no installation mends, which CI therefore accepts.
pub fn skip_on_this_machine(reason: &str) {
    let thread = std::thread::current();
    // Unlike `eprintln!`, this is not captured by the test runner.
    writeln!(std::io::stderr(), "SKIPPED {}: {reason}", thread.name().unwrap_or("a test"))
        .expect("standard error is writable");
}

/// The path `relative` in the folder of real profiles, filters and reference output, which is not
/// part of the repository. Without that folder the test is skipped, as by [`skip`].
pub fn shared_data(relative: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("SCOREP_TEST_DATA").unwrap_or_else(|| "../shared".into());
    let folder = xtask::checkout::root().join(folder);
    if !folder.is_dir() {
        skip(&format!("no test data in '{}'; set SCOREP_TEST_DATA", folder.display()));
        return None;
    }
    Some(folder.join(relative))
}
