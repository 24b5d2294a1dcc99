//! `cargo xtask test`: everything that CI checks.

pub mod arm;
mod lint;
mod prerequisites;
mod suites;

use std::thread;

use anyhow::Result;

pub fn run() -> Result<()> {
    prerequisites::install_missing()?;
    let suites = thread::scope(|scope| {
        let downloads = scope.spawn(prerequisites::download);
        lint::run()?;
        let suites = suites::build()?;
        downloads.join().expect("downloading does not panic").map(|()| suites)
    })?;
    suites::run(suites)
}
