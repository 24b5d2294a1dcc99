//! `cargo xtask test`: everything that CI checks.

mod lint;
mod prerequisites;

use anyhow::Result;
use xtask::{checkout, process};

pub fn run() -> Result<()> {
    prerequisites::install_missing()?;
    lint::run()?;
    let test = ["test", "--workspace", "--all-features", "--no-fail-fast"];
    process::announce(checkout::cargo().args(test))
}
