//! The checker of the GPU suite. It lies at the top of the directory that `cargo xtask gpu-suite`
//! packs, runs the workloads in it, and judges what was recorded.

#![forbid(unsafe_code)]

mod checks;
mod suite;

use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use checks::CHECKS;
use suite::Suite;

/// The status by which Automake and Meson know a test that could not run.
const NO_GPU: u8 = 77;

fn main() -> Result<ExitCode> {
    let mut words = env::args_os().skip(1);
    let all = || CHECKS.iter().map(|check| check.0).collect::<Vec<_>>().join(" ");
    let results = words.next().filter(|word| !word.as_encoded_bytes().starts_with(b"-"));
    let results = results.with_context(|| {
        format!("usage: check NEW-DIRECTORY [CHECK...], where the checks are: {}", all())
    })?;
    let chosen: Vec<_> = words.collect();
    for name in &chosen {
        let is_known = CHECKS.iter().any(|check| name == check.0);
        ensure!(is_known, "there is no check '{}'; choose from: {}", name.display(), all());
    }

    let suite = Suite::beside_checker(results.as_ref())?;
    let mut report = match suite.device()? {
        Ok(device) => format!("GPU: {device}"),
        Err(reason) => {
            print!("NO GPU, so nothing was checked. CUDA says: {reason}");
            return Ok(ExitCode::from(NO_GPU));
        }
    };
    print!("{report}");
    fs::create_dir(&suite.results)
        .with_context(|| format!("cannot create the new directory '{}'", results.display()))?;

    let mut status = ExitCode::SUCCESS;
    for (name, check) in CHECKS {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            let line = match check(&suite) {
                Ok(finding) => format!("passed  {name}: {finding}\n"),
                Err(fault) => {
                    status = ExitCode::FAILURE;
                    format!("FAILED  {name}: {fault:#}\n")
                }
            };
            print!("{line}");
            report += &line;
        }
    }
    fs::write(suite.results.join("report.txt"), report).context("cannot write report.txt")?;
    Ok(status)
}
