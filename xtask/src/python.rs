//! The Python environment under `target/` that holds the outside readers and the linters.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{checkout, process};

/// The environment's interpreter. Creates or updates the environment when
/// `tests/requirements.txt` differs from what was last installed.
pub fn interpreter() -> Result<PathBuf> {
    let _lock = checkout::lock("venv")?;
    let venv = checkout::target().join("venv");
    let python = venv.join("bin/python");
    let requirements = checkout::root().join("tests/requirements.txt");
    let wanted = fs::read_to_string(&requirements).context("cannot read tests/requirements.txt")?;
    let stamp = venv.join("installed-requirements.txt");
    if python.exists() && fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }

    let packages: Vec<_> = wanted.lines().filter(|line| !line.starts_with('#')).collect();
    eprintln!("installing into {}: {}", venv.display(), packages.join(" "));
    process::run(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&venv))?;
    process::run(
        Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
            .args(["--no-compile", "--requirement"])
            .arg(&requirements),
    )?;
    fs::write(&stamp, wanted).with_context(|| format!("cannot write '{}'", stamp.display()))?;
    Ok(python)
}
