//! The texts of `scorep-info` that describe an installation.

use std::env::consts::{ARCH, OS};

use crate::{Build, host, support};

/// Indented `Key: value` lines: first about the build, then about the host.
pub fn config_summary(build: &Build) -> String {
    let installation = [
        line("Version", &build.revision),
        line("Compatible with", &format!("Score-P {}", build.version)),
        line("Platform", &format!("{ARCH}-{OS}")),
        line("Commands", &build.commands.to_string_lossy()),
        line("Runtime", &build.runtime.to_string_lossy()),
        line("Link mode", "static=no, shared=yes"),
    ];
    let features: String = support::features(build)
        .map(|(name, has)| line(&format!("{name} support"), if has { "yes" } else { "no" }))
        .collect();
    let compilers = host::compilers();
    let found = |is_mpi: bool| {
        let names = compilers.iter().filter(|it| it.is_mpi == is_mpi).map(|it| it.name.as_str());
        let names: Vec<_> = names.collect();
        if names.is_empty() { "none".into() } else { names.join(" ") }
    };
    format!(
        "Installation:\n{}\nThis build:\n{features}\nThis host:\n{}{}",
        installation.concat(),
        line("Compilers on PATH", &found(false)),
        line("MPI compilers on PATH", &found(true)),
    )
}

/// The features of Score-P that this build lacks.
pub fn open_issues(build: &Build) -> String {
    let missing: String = support::features(build)
        .filter(|(_, has)| !has)
        .map(|(name, _)| format!("  {name}\n"))
        .collect();
    let more = "The manual has the rest, in differences.md and limits.md.";
    format!("This build lacks support for:\n{missing}\n{more}\n")
}

fn line(key: &str, value: &str) -> String {
    format!("  {:<34}{value}\n", format!("{key}: "))
}
