//! Builds the commands and installs them, with the runtime, under a prefix.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{checkout, process};

/// Files of the checkout, and their places below the prefix.
const COPIED: &[(&str, &str)] = &[
    ("wrappers/modulefile", concat!("share/modulefiles/scorep/rs-", env!("CARGO_PKG_VERSION"))),
    ("LICENSE-APACHE", "share/doc/scorep-rs/LICENSE-APACHE"),
    ("LICENSE-MIT", "share/doc/scorep-rs/LICENSE-MIT"),
];

/// Holds links to the commands whose names start with `scorep`, and to `otf2-print`.
const ONLY_SCOREP: &str = "libexec/only-scorep";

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
        let build = ["build", "--package", "scorep", "--bins", "--profile", profile.name()];
        for command in checkout::executables(checkout::cargo().args(build))? {
            copy_if_changed(&command.path, &bin.join(command.name))?;
        }
        process::read(
            installation.command("scorep").arg("--install-runtime").arg(&installation.prefix),
        )?;
        process::read(
            installation.command("scorep-info").arg("install-manuals").arg(&installation.prefix),
        )?;
        installation.copy_plain_files()?;
        installation.link_own_commands().context("cannot link the scorep commands")?;
        Ok(installation)
    }

    fn copy_plain_files(&self) -> Result<()> {
        for (source, installed) in COPIED {
            copy_if_changed(&checkout::root().join(source), &self.prefix.join(installed))?;
        }
        let manual = self.prefix.join("share/doc/scorep-rs");
        for page in fs::read_dir(checkout::root().join("docs"))? {
            let page = page?;
            if page.path().is_file() {
                copy_if_changed(&page.path(), &manual.join(page.file_name()))?;
            }
        }
        Ok(())
    }

    /// With these first on the `PATH` and `bin` last, a site's own Cube and Scalasca stay in use.
    fn link_own_commands(&self) -> Result<()> {
        let links = self.prefix.join(ONLY_SCOREP);
        fs::create_dir_all(&links)?;
        for entry in fs::read_dir(self.prefix.join("bin"))? {
            let name = entry?.file_name();
            // Our otf2-print recovers a crashed run, and then hands over to the site's by itself.
            let is_first = name.as_encoded_bytes().starts_with(b"scorep") || name == "otf2-print";
            if is_first && !links.join(&name).is_symlink() {
                symlink(Path::new("../../bin").join(&name), links.join(&name))?;
            }
        }
        Ok(())
    }

    /// An installation under `target/`, for the tests and the demo.
    pub fn in_target() -> Result<Self> {
        Self::create(&checkout::target().join("install"), Profile::Dev)
    }

    /// One as users get it, for the benchmarks.
    pub fn optimised() -> Result<Self> {
        Self::create(&checkout::target().join("install-release"), Profile::Release)
    }

    pub fn path(&self, command: &str) -> PathBuf {
        self.prefix.join("bin").join(command)
    }

    pub fn command(&self, command: &str) -> Command {
        process::isolated(self.path(command))
    }
}

/// Replaces the copy in one step, since somebody may be running it.
fn copy_if_changed(file: &Path, copy: &Path) -> Result<()> {
    let attempt = || -> Result<()> {
        let content = fs::read(file)?;
        if fs::read(copy).is_ok_and(|old| old == content) {
            return Ok(());
        }
        let directory = copy.parent().context("the path names no file")?;
        fs::create_dir_all(directory)?;
        let staged = tempfile::NamedTempFile::new_in(directory)?.into_temp_path();
        fs::copy(file, &staged)?;
        Ok(staged.persist(copy)?)
    };
    attempt().with_context(|| format!("cannot copy '{}' to '{}'", file.display(), copy.display()))
}
