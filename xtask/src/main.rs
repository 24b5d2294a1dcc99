//! Project chores, run as `cargo xtask <task>`. Each task is one module.

#![forbid(unsafe_code)]

mod bench;
mod demo;
mod fuzz;
mod install_to;
mod test;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::install::Profile;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Project chores")]
enum Task {
    /// Measure an example program and show where its time went
    Demo,
    /// Install what the tests need, then run the linters and all tests
    Test,
    /// Lint for AArch64, and run all tests that can hold there under an emulator
    Arm,
    /// Measure our overhead beside the plain build and other tools
    Bench(bench::Options),
    /// Feed our parsers with mutated input, under a limit of 1 GiB each
    Fuzz(fuzz::Options),
    /// Build a release and install it: bin, lib, include and share
    Install {
        /// Such as ~/.local, which needs no root
        #[arg(long, value_name = "DIR")]
        prefix: PathBuf,
    },
    /// Build a release and pack it as a tarball that can be unpacked anywhere
    Dist,
    /// Pack the checks that need a GPU as a directory that runs on another machine
    GpuSuite,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo => demo::run(),
        Task::Test => test::run(),
        Task::Arm => test::arm::run(),
        Task::Bench(options) => bench::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Install { prefix } => install_to::run(&prefix),
        Task::GpuSuite => {
            let directory = xtask::gpu_suite::create()?;
            println!("packed; on a machine with a GPU, run {}/check results", directory.display());
            Ok(())
        }
        Task::Dist => {
            let directory = xtask::checkout::target().join("dist");
            println!("{}", xtask::dist::create(&directory, Profile::Release)?.display());
            Ok(())
        }
    }
}
