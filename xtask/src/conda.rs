//! Packages from conda-forge that Debian lacks.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{checkout, process};

/// The cause and the remedy, for an error's end.
pub(crate) const NO_MICROMAMBA: &str = "  cause: there is no micromamba to install with\n  \
    help: put micromamba on the PATH; it is a single program, see \
    https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html";

/// The prefix `target/NAME`, into which `packages` are installed unless it holds the file `proof`.
/// Gives `None` if that takes a `micromamba` that is not there.
pub(crate) fn environment(name: &str, packages: &[&str], proof: &str) -> Result<Option<PathBuf>> {
    let _lock = checkout::lock(name)?;
    let prefix = checkout::target().join(name);
    if !prefix.join(proof).exists() {
        let Ok(micromamba) = which::which("micromamba") else { return Ok(None) };
        eprintln!("installing into {} from conda-forge: {}", prefix.display(), packages.join(" "));
        process::read(
            Command::new(micromamba)
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge"])
                .args(packages)
                .arg("--prefix")
                .arg(&prefix),
        )?;
    }
    Ok(Some(prefix))
}
