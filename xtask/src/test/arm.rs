//! `cargo xtask arm`: all checks for AArch64, of which `cargo xtask test` runs only a core.

use anyhow::Result;
use xtask::{arm, checkout, process};

use super::{prerequisites, suites};

/// The crates whose unit tests meet machine-specific code.
const MACHINE_SPECIFIC: [&str; 3] = ["scorep-core", "scorep-counters", "scorep-sampling"];

pub fn run() -> Result<()> {
    prerequisites::install_missing()?;
    let everything = ["--workspace", "--all-targets", "--", "-D", "warnings"];
    process::announce(arm::cargo("clippy")?.args(everything))?;
    let packages = MACHINE_SPECIFIC.map(|name| format!("--package={name}"));
    process::announce(arm::cargo("test")?.arg("--lib").args(packages))?;
    let mut programs = checkout::cargo();
    programs.args(suites::TEST).args(["--test", "programs"]).env(arm::SELECTION, "all");
    process::announce(&mut programs)
}
