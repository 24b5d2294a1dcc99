//! What the tests of the language bindings run: PyPI's `scorep` package, and Julia.

use std::path::PathBuf;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::install::Installation;
use crate::{conda, python};

/// A folder for `PYTHONPATH`, with the binding built against `installation`. It is built again
/// when our headers change.
pub fn python_packages(installation: &Installation) -> Result<PathBuf> {
    let mut headers = String::new();
    for entry in WalkDir::new(installation.prefix.join("include")).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            headers += &std::fs::read_to_string(path)?;
        }
    }
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let commands = [installation.prefix.join("bin")];
    let path = std::env::join_paths(commands.into_iter().chain(std::env::split_paths(&inherited)))?;
    let packages = python::pinned(include_str!("../../tests/suites/bindings/requirements.txt"));
    python::folder("python-binding", &packages, &headers, |pip| {
        // pip would keep the wheel of an earlier build.
        pip.arg("--no-cache-dir").env("PATH", path);
    })
}

/// The prefix that holds `bin/julia`. Installs it under `target/` if need be.
pub fn julia() -> Result<PathBuf> {
    conda::environment("julia-1.12", &["julia=1.12"], "bin/julia")?.with_context(|| {
        format!("the Julia tests need Julia from conda-forge\n{}", conda::NO_MICROMAMBA)
    })
}
