//! Runs a test program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use anyhow::{Context, Result, ensure};
use xtask::arm::EMULATOR;
use xtask::mpi::LAUNCH_ANYWHERE;

use crate::matrix::Test;

pub struct Outcome {
    pub directory: PathBuf,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `executable` in its own directory.
pub fn run(test: &Test, executable: &Path) -> Result<Outcome> {
    run_with(test, executable, &[])
}

/// Runs `executable` again, with tracing on. The first run's results make way.
pub fn run_traced(test: &Test, first: &Outcome) -> Result<Outcome> {
    let experiment = scorep_tests::profile::experiment_directory(&first.directory)?;
    fs::rename(experiment, first.directory.join("untraced"))?;
    run_with(test, &first.directory.join(test.program()), &[("SCOREP_ENABLE_TRACING", "true")])
}

fn run_with(test: &Test, executable: &Path, settings: &[(&str, &str)]) -> Result<Outcome> {
    let directory = executable.parent().context("the executable lies in a directory")?;
    let mut command = match test.mpi {
        Some(mpi) => {
            let mut launcher = scorep_tests::time_limited(format!("mpirun.{}", mpi.name));
            launcher.envs(LAUNCH_ANYWHERE);
            launcher.args(["-n", &test.case.ranks.unwrap_or(2).to_string()]).arg(executable);
            launcher
        }
        None if test.family.is_emulated => {
            let mut emulator = scorep_tests::time_limited(EMULATOR[0]);
            emulator.args(&EMULATOR[1..]).arg(executable);
            emulator
        }
        None => scorep_tests::time_limited(executable),
    };
    if let Some(filter) = &test.case.filter {
        fs::write(directory.join("test.filter"), filter)?;
        command.env("SCOREP_FILTERING_FILE", "test.filter");
    }
    command.current_dir(directory).args(&test.case.arguments).envs(test.case.environment.clone());
    command.envs(settings.iter().copied());

    let output = command.output().context("cannot start `timeout`")?;
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(
        output.status.code() != Some(scorep_tests::TIMED_OUT),
        "'{}' did not end in time\n{stderr}",
        executable.display()
    );
    let mut stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    if test.mpi.is_some() {
        // Ranks print in any order.
        let mut lines: Vec<_> = stdout.split_inclusive('\n').collect();
        lines.sort_unstable();
        stdout = lines.concat();
    }
    Ok(Outcome { directory: directory.to_owned(), status: output.status, stdout, stderr })
}
