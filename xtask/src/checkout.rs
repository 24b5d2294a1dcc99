//! Places in the source tree.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

/// The directory for everything that is built or fetched.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The cargo that started us, working in the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(root());
    cargo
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
