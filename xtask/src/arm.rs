//! Builds for AArch64 with a cross compiler, and runs the result under `qemu-aarch64`.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{checkout, conda, process};

pub const TARGET: &str = "aarch64-unknown-linux-gnu";

/// The words that start a program for AArch64. The processor has pointer authentication, by a method
/// that is quick to emulate.
pub const EMULATOR: [&str; 5] =
    ["qemu-aarch64", "-cpu", "max,pauth-impdef=on", "-L", "/usr/aarch64-linux-gnu"];

/// If it is set, the `programs` suite runs its `core` or `all` of it on AArch64, and nothing else.
pub const SELECTION: &str = "PROGRAMS_ON_ARM";

/// A standard library works only with the very compiler that built it. The packages' dependencies
/// would add a GCC of their own.
const PACKAGES: &[&str] = &[
    "--no-deps",
    "rust=1.94.0",
    "rust-std-x86_64-unknown-linux-gnu=1.94.0",
    "rust-std-aarch64-unknown-linux-gnu=1.94.0",
];

/// The prefix of a Rust that builds for AArch64. Installs it under `target/` if need be.
pub fn tool_chain() -> Result<PathBuf> {
    conda::environment("rust-1.94-arm", PACKAGES, &format!("lib/rustlib/{TARGET}"))?.with_context(
        || format!("the AArch64 tests need Rust from conda-forge\n{}", conda::NO_MICROMAMBA),
    )
}

/// Runs cargo's `command` for AArch64, in `target/arm`.
pub fn cargo(command: &str) -> Result<Command> {
    let tools = tool_chain()?.join("bin");
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = std::iter::once(tools.clone()).chain(std::env::split_paths(&others));
    let mut cargo = Command::new(tools.join("cargo"));
    cargo
        .current_dir(checkout::root())
        .args([command, "--target", TARGET])
        .env("PATH", std::env::join_paths(path)?)
        .env("RUSTC", tools.join("rustc"))
        .env("CARGO_TARGET_DIR", directory())
        .env("CARGO_INCREMENTAL", "0")
        // Apart from the other compiler's, or each would rebuild the other's build scripts.
        .env("RUNTIME_BUILD_DIR", directory().join("runtime-build"))
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", EMULATOR.join(" "))
        .env_remove("CARGO")
        .env_remove("LD_LIBRARY_PATH");
    Ok(cargo)
}

fn directory() -> PathBuf {
    checkout::target().join("arm")
}

/// Builds [`scorep`] with the runtime inside, and on the way the libraries of all other commands.
pub fn build_scorep() -> Result<Command> {
    let mut build = cargo("build")?;
    build.args(["--package", "scorep", "--bin", "scorep"]);
    Ok(build)
}

pub fn scorep() -> Command {
    let mut command = process::isolated(EMULATOR[0]);
    command.args(&EMULATOR[1..]).arg(directory().join(TARGET).join("debug/scorep"));
    command
}
