//! The source tree: its places, and cargo working in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

/// The directory for everything that is built or fetched.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

pub fn source_files() -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(root()).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|it| it.file_name() != "target" && it.file_name() != ".git") {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The cargo that started us, working in the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root());
    cargo
}

/// A program or a test that cargo has built.
pub struct Executable {
    pub path: PathBuf,
    /// Of its target.
    pub name: String,
    /// The directory of its package.
    pub package: PathBuf,
    pub is_test: bool,
}

/// Runs a `cargo` command that builds, and gives what it made or found up to date.
pub fn executables(cargo: &mut Command) -> Result<Vec<Executable>> {
    cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit());
    let executable = |message: Value| {
        Some(Executable {
            path: message["executable"].as_str()?.into(),
            name: message["target"]["name"].as_str()?.into(),
            package: Path::new(message["manifest_path"].as_str()?).parent()?.into(),
            is_test: message["profile"]["test"] == true,
        })
    };
    let messages = crate::process::read(cargo)?;
    let messages = serde_json::Deserializer::from_str(&messages).into_iter();
    let found = messages.filter_map(|message| message.map(executable).transpose());
    found.collect::<Result<_, _>>().context("cannot understand cargo's output")
}

/// Waits until no other process holds the lock `name`. Dropping the file releases it.
pub fn lock(name: &str) -> Result<File> {
    let path = target().join(format!("{name}.lock"));
    fs::create_dir_all(target())
        .and_then(|()| File::create(&path))
        .and_then(|file| file.lock().map(|()| file))
        .with_context(|| format!("cannot lock '{}'", path.display()))
}

/// An empty directory `target/<name>`. What an earlier run left there is removed.
pub fn fresh_directory(name: impl AsRef<Path>) -> Result<PathBuf> {
    let path = target().join(name);
    if path.exists() {
        fs::remove_dir_all(&path).with_context(|| format!("cannot empty '{}'", path.display()))?;
    }
    fs::create_dir_all(&path).with_context(|| format!("cannot create '{}'", path.display()))?;
    Ok(path)
}
