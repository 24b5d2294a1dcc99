//! Turns each source file in `tests/programs/<topic>/` into tests. A test builds the program with
//! and without `scorep`, runs both, and holds the profile against the directives in the file's
//! comments. `docs/testing.md` lists the directives.

#![forbid(unsafe_code)]

mod arm;
mod build;
mod check;
mod directives;
mod matrix;
mod run;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use libtest_mimic::{Arguments, Trial};
use xtask::checkout;

use crate::matrix::Test;

fn main() -> Result<ExitCode> {
    let mut tests = Vec::new();
    for topic in entries(&checkout::root().join("tests/programs"), Path::is_dir)? {
        for source in entries(&topic, Path::is_file)? {
            tests.extend(matrix::expand(&source).with_context(|| source.display().to_string())?);
        }
    }
    let trials = arm::select(tests)?.into_iter().map(trial).collect();
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn entries(directory: &Path, wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in directory.read_dir().with_context(|| directory.display().to_string())? {
        paths.push(entry?.path());
    }
    paths.retain(|path| wanted(path));
    paths.sort();
    Ok(paths)
}

fn trial(test: Test) -> Trial {
    // Nothing can install a processor feature, so this is the one skip that CI accepts.
    let missing = test.case.cpu_features.iter().find(|feature| !processor_has(feature));
    let obstacle = arm::obstacle(&test)
        .map(String::from)
        .or(missing.map(|feature| format!("CPU lacks {feature}")));
    let trial = Trial::test(test.name.clone(), move || {
        execute(&test).map_err(|error| format!("{error:#}").into())
    });
    match obstacle {
        Some(reason) => trial.with_kind(reason).with_ignored_flag(true),
        None => trial,
    }
}

fn processor_has(feature: &str) -> bool {
    let description = fs::read_to_string("/proc/cpuinfo").expect("Linux describes its processor");
    description.split_whitespace().any(|word| word == feature)
}

fn execute(test: &Test) -> Result<()> {
    // File names stay free of characters that mean something to a linker or a launcher.
    let name = test.name.replace("::", "/");
    let directory = checkout::fresh_directory(Path::new("programs").join(name))?;
    let outcome = (|| {
        let plain = run::run(test, &build::plain(test, &directory.join("plain"))?)?;
        let measured = run::run(test, &build::measured(test, &directory.join("measured"))?)?;
        let explain =
            |error, run: &run::Outcome| anyhow!("{error:#}\nstandard error:\n{}", run.stderr);
        check::check(test, &plain, &measured).map_err(|error| explain(error, &measured))?;
        // What the optimiser does is the same to both consumers, so one level is enough.
        if test.level == "O2" || !test.case.trace.is_empty() {
            let traced = run::run_traced(test, &measured)?;
            check::check_traced(test, &plain, &traced).map_err(|error| explain(error, &traced))?;
        }
        anyhow::Ok(())
    })();
    outcome.with_context(|| format!("files kept in {}", directory.display()))?;
    Ok(fs::remove_dir_all(directory)?)
}
