//! Packs an installation as a tarball. No file in it knows its prefix, so it works wherever it is
//! unpacked.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::install::{Installation, Profile};
use crate::process;

/// Writes the tarball into `directory`, and returns its path.
pub fn create(directory: &Path, profile: Profile) -> Result<PathBuf> {
    let name = format!("scorep-rs-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let stage = fs::create_dir_all(directory)
        .and_then(|()| tempfile::tempdir_in(directory))
        .with_context(|| format!("cannot write to '{}'", directory.display()))?;
    Installation::create(&stage.path().join(&name), profile)?;

    let tarball = std::path::absolute(directory)?.join(format!("{name}.tar.gz"));
    process::read(
        Command::new("tar")
            .current_dir(&stage)
            .args(["--create", "--gzip", "--sort=name"])
            // Whoever packs it, and with whatever umask, all users can read it.
            .args(["--owner=0", "--group=0", "--numeric-owner", "--mode=u+w,go=rX"])
            .arg("--file")
            .arg(&tarball)
            .arg(&name),
    )?;
    Ok(tarball)
}
