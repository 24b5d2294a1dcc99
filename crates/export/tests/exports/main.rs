//! Exports of profiles and traces whose every value is known, as outside readers see them.

mod files;
mod profiles;
mod traces;

use std::path::Path;
use std::process::Command;

/// The standard output of a reader that must succeed without a warning.
fn read_by(reader: &mut Command) -> String {
    let output = reader.output().expect("`cargo xtask test` installs the readers");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn python(script: &str, file: &Path) -> Command {
    let mut python = Command::new(xtask::python::interpreter().unwrap());
    python.env("PYTHONUTF8", "1").args(["-B", "-c", script]).arg(file);
    python
}
