//! Builds the commands and installs them, with the runtime, under a prefix.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{checkout, process};

/// How the commands are compiled. The runtime inside them is optimised either way.
#[derive(Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Release => "release",
        }
    }
}

/// A prefix that holds `bin`, `lib`, `include` and `share`.
pub struct Installation {
    pub prefix: PathBuf,
}

impl Installation {
    /// Builds what is out of date and installs it under `prefix`.
    pub fn create(prefix: &Path, profile: Profile) -> Result<Self> {
        let _lock = checkout::lock("install")?;
        let installation = Self { prefix: std::path::absolute(prefix)? };
        let bin = installation.prefix.join("bin");
        fs::create_dir_all(&bin).with_context(|| format!("cannot create '{}'", bin.display()))?;
        for built in build_commands(profile)? {
            copy_if_changed(&built, &bin).with_context(|| {
                format!("cannot copy '{}' to '{}'", built.display(), bin.display())
            })?;
        }
        process::read(
            installation.command("scorep").arg("--install-runtime").arg(&installation.prefix),
        )?;
        Ok(installation)
    }

    /// An installation under `target/`, for the tests, the demo and the benchmarks.
    pub fn in_target() -> Result<Self> {
        Self::create(&checkout::target().join("install"), Profile::Dev)
    }

    pub fn path(&self, command: &str) -> PathBuf {
        self.prefix.join("bin").join(command)
    }

    pub fn command(&self, command: &str) -> Command {
        process::isolated(self.path(command))
    }
}

/// Returns the executables of the package `scorep`.
fn build_commands(profile: Profile) -> Result<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Message {
        executable: Option<PathBuf>,
    }

    let messages = process::read(
        checkout::cargo()
            .args(["build", "--package", "scorep", "--bins", "--profile", profile.name()])
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit()),
    )?;
    let mut commands = Vec::new();
    for message in serde_json::Deserializer::from_str(&messages).into_iter::<Message>() {
        commands.extend(message.context("cannot understand cargo's output")?.executable);
    }
    Ok(commands)
}

/// Replaces the copy in one step, since somebody may be running it.
fn copy_if_changed(file: &Path, directory: &Path) -> Result<()> {
    let copy = directory.join(file.file_name().context("the path names no file")?);
    let content = fs::read(file)?;
    if fs::read(&copy).is_ok_and(|old| old == content) {
        return Ok(());
    }
    let staged = tempfile::NamedTempFile::new_in(directory)?.into_temp_path();
    fs::copy(file, &staged)?;
    Ok(staged.persist(copy)?)
}
