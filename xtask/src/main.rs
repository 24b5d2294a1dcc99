//! Project chores, run as `cargo xtask <task>`. Each task is one module.

#![forbid(unsafe_code)]

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::install::{Installation, Profile};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Project chores")]
enum Task {
    /// Build a release and install it: bin, lib, include and share
    Install {
        #[arg(long, value_name = "DIR")]
        prefix: PathBuf,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Install { prefix } => {
            let installation = Installation::create(&prefix, Profile::Release)?;
            println!("installed; add {} to PATH", installation.prefix.join("bin").display());
            Ok(())
        }
    }
}
