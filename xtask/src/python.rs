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

    eprintln!("installing into {}: {}", venv.display(), pinned(&wanted).join(" "));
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

/// A folder for `PYTHONPATH` with Perfetto's protobuf definitions, which judge `--perfetto`.
pub fn perfetto() -> Result<PathBuf> {
    let packages = pinned(include_str!("../../tests/suites/exports/requirements.txt"));
    folder("perfetto", &packages, "", |_| {})
}

/// A folder for `PYTHONPATH` with ReFrame, which runs the site checks. It also holds `bin/reframe`.
pub fn reframe() -> Result<PathBuf> {
    let packages = pinned(include_str!("../../tests/suites/site_checks/requirements.txt"));
    folder("reframe", &packages, "", |_| {})
}

/// The packages in the text of a requirements file.
pub(crate) fn pinned(requirements: &str) -> Vec<&str> {
    requirements.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

/// The folder `target/NAME`, with `packages` but not their dependencies. They are installed, by a
/// pip that `adjust` has seen, unless that was last done with the same `inputs`.
pub(crate) fn folder(
    name: &str,
    packages: &[&str],
    inputs: &str,
    adjust: impl FnOnce(&mut Command),
) -> Result<PathBuf> {
    let mut pip = process::isolated(interpreter()?);
    let _lock = checkout::lock(name)?;
    let folder = checkout::target().join(name);
    let (stamp, wanted) = (folder.join("installed.txt"), packages.join(" ") + inputs);
    if !fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        eprintln!("installing into {}: {}", folder.display(), packages.join(" "));
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
        pip.args(["--no-compile", "--no-deps", "--upgrade", "--target"]).arg(&folder);
        adjust(pip.args(packages));
        process::run(&mut pip)?;
        fs::write(stamp, wanted)?;
    }
    Ok(folder)
}
