//! Builds a tiny program with one compiler, runs it, and checks its profile.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::Fault;
use crate::Build;
use crate::host::{Compiler, Language};

/// For each step. A launcher may wait for ever for resources, and a compiler for its licence.
const SECONDS: &str = "60";
const TIMED_OUT: i32 = 124;
const QUOTED_LINES: usize = 8;

/// How often each thread of the trial programs calls `work`.
const CALLS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Model {
    Serial,
    OpenMp,
    Mpi,
}

pub(super) struct Trial<'a> {
    pub build: &'a Build,
    pub compiler: &'a Compiler,
    pub model: Model,
}

#[derive(Clone, Copy)]
enum Step {
    Build,
    Run,
}

impl Trial<'_> {
    /// What was seen to work.
    pub fn run(&self) -> Result<String, Fault> {
        let (source, text) = self.source();
        let scratch = tempfile::tempdir()
            .and_then(|scratch| fs::write(scratch.path().join(source), text).map(|()| scratch))
            .map_err(|cause| {
                Fault::new("cannot write a program", cause, "set TMPDIR to a writable directory")
            })?;
        if self.model == Model::Mpi && self.compiler.launcher().is_none() {
            let cause = "no mpiexec or mpirun lies beside it or on PATH";
            return Err(Fault::new(
                "cannot start an MPI program",
                cause,
                "add its launcher to PATH",
            ));
        }
        let scorep = self.build.commands.join("scorep");
        if let Err((step, cause)) = self.build_and_run(scratch.path(), Some(&scorep)) {
            return Err(match self.build_and_run(scratch.path(), None) {
                Err((step, cause)) => self.fault_of_the_host(step, cause),
                Ok(()) => self.fault_of_ours(step, cause),
            });
        }
        self.check(&scratch.path().join("experiment/profile.cubex")).map_err(|cause| {
            let help = match self.model {
                Model::Mpi => "check that compiler and launcher belong to one MPI library",
                _ => "try 'scorep --probes=portable', and report this output as a bug",
            };
            Fault::new("the program ran, but its profile is wrong", format!("{cause:#}"), help)
        })?;
        Ok(match self.model {
            Model::Serial => "functions are measured",
            Model::OpenMp => "2 threads are measured",
            Model::Mpi => "2 ranks and their MPI calls are measured",
        }
        .into())
    }

    fn source(&self) -> (&'static str, &'static str) {
        match self.compiler.language {
            Language::C => ("trial.c", include_str!("trial.c")),
            Language::Cxx => ("trial.cpp", include_str!("trial.c")),
            Language::Fortran => ("trial.F90", include_str!("trial.F90")),
        }
    }

    fn build_and_run(&self, scratch: &Path, scorep: Option<&Path>) -> Result<(), (Step, String)> {
        let mut compile = limited(scratch);
        compile.args(scorep).arg(&self.compiler.path).args(["-O0", self.source().0, "-o", "trial"]);
        let mut run = limited(scratch);
        match self.model {
            Model::Serial => {}
            Model::OpenMp => drop(compile.arg(self.openmp_flag())),
            Model::Mpi => {
                compile.arg("-DWITH_MPI");
                // Two ranks are our choice, so a host with one core must not count as a fault.
                run.args(self.compiler.launcher()).args(["-n", "2"]);
                run.env("OMPI_MCA_rmaps_base_oversubscribe", "1");
                run.env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
            }
        }
        run.arg("./trial").env("SCOREP_EXPERIMENT_DIRECTORY", "experiment");
        run.env_remove("OMP_THREAD_LIMIT").env_remove("OMP_DYNAMIC");
        succeed(&mut compile).map_err(|cause| (Step::Build, cause))?;
        succeed(&mut run).map_err(|cause| (Step::Run, cause))
    }

    fn openmp_flag(&self) -> &'static str {
        match self.compiler.path.file_name().and_then(OsStr::to_str) {
            Some("icx" | "icpx" | "ifx" | "icc" | "icpc" | "ifort") => "-qopenmp",
            Some("nvc" | "nvc++" | "nvfortran") => "-mp",
            _ => "-fopenmp",
        }
    }

    fn fault_of_the_host(&self, step: Step, cause: String) -> Fault {
        let help = match (step, self.model) {
            (Step::Build, Model::Serial) => "repair the compiler, or load the modules it needs",
            (Step::Build, Model::OpenMp) => "install the compiler's OpenMP library",
            (Step::Build, Model::Mpi) => "install the MPI library's headers and its compiler",
            (Step::Run, Model::Mpi) => "do as the launcher says, or try again within a job",
            (Step::Run, _) => "check LD_LIBRARY_PATH, and that programs may run from TMPDIR",
        };
        Fault::new(format!("a program does not {}, even without scorep", step.verb()), cause, help)
    }

    fn fault_of_ours(&self, step: Step, cause: String) -> Fault {
        let help = match step {
            Step::Build => "'scorep --nocompiler' builds without function probes".to_owned(),
            Step::Run => format!(
                "check that the host which runs it sees '{}'; then try 'scorep --probes=portable'",
                self.build.runtime.display()
            ),
        };
        Fault::new(format!("a program does not {} with scorep", step.verb()), cause, help)
    }

    fn check(&self, path: &Path) -> Result<()> {
        let profile = cubex::Profile::open(path)?;
        let definitions = profile.definitions();
        let wanted = if self.model == Model::Serial { 1 } else { 2 };
        let found = definitions.locations.len();
        ensure!(found == wanted, "it has {found} threads or ranks instead of {wanted}");

        let mut rows = profile.rows(definitions.find_metric("visits").context("no visits")?)?;
        let barriers = if self.model == Model::Mpi { wanted } else { 0 };
        for (name, wanted) in [("work", CALLS * wanted), ("MPI_Barrier", barriers)] {
            let (mut found, mut row) = (0, Vec::<u64>::new());
            for (index, node) in definitions.call_nodes.iter().enumerate() {
                if definitions.regions[node.region].name.starts_with(name) {
                    rows.read(index, &mut row)?;
                    found += row.iter().sum::<u64>();
                }
            }
            ensure!(found == wanted as u64, "it has {found} calls of {name} instead of {wanted}");
        }
        Ok(())
    }
}

impl Step {
    fn verb(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Run => "run",
        }
    }
}

/// `timeout` also ends what its command started. The user's settings have a check of their own.
fn limited(directory: &Path) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--kill-after=5", SECONDS]).current_dir(directory).stdin(Stdio::null());
    let names = env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.as_encoded_bytes().starts_with(b"SCOREP_")) {
        command.env_remove(name);
    }
    command
}

/// The error holds the first lines of the command's complaint.
fn succeed(command: &mut Command) -> Result<(), String> {
    let output = command.output().map_err(|cause| format!("cannot run 'timeout': {cause}"))?;
    let ending = match output.status.code() {
        Some(0) => return Ok(()),
        Some(TIMED_OUT) => format!("it was stopped after {SECONDS} seconds"),
        _ => output.status.to_string(),
    };
    let said = [output.stderr, output.stdout].concat();
    let said = String::from_utf8_lossy(&said);
    let lines = said.lines().filter(|line| line.contains(char::is_alphabetic)).take(QUOTED_LINES);
    Err([ending.as_str()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"))
}
