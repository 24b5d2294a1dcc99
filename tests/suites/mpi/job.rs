//! Builds and starts programs with one of the MPI libraries.

use std::path::{Path, PathBuf};
use std::process::Command;

use scorep_tests::profile::{Profile, experiment_directory};
use scorep_tests::project::{Project, succeed};
use xtask::mpi::{LAUNCH_ANYWHERE, no_mpich_5};

#[derive(Clone)]
pub struct Mpi {
    pub compiler: PathBuf,
    launcher: PathBuf,
}

impl Mpi {
    pub fn open_mpi() -> Self {
        Self { compiler: "mpicc.openmpi".into(), launcher: "mpirun.openmpi".into() }
    }

    pub fn mpich() -> Self {
        Self { compiler: "mpicc.mpich".into(), launcher: "mpirun.mpich".into() }
    }

    /// MPICH 5 with its own ABI, and with the standard one.
    pub fn mpich_5() -> Option<(Self, Self)> {
        let Some(prefix) = xtask::mpi::mpich_5().unwrap() else {
            scorep_tests::skip(&no_mpich_5());
            return None;
        };
        let with = |name| Self { compiler: prefix.join(name), launcher: prefix.join("bin/mpirun") };
        Some((with("bin/mpicc"), with("bin/mpicc_abi")))
    }
}

/// A scratch directory for one test with one MPI.
pub struct Job {
    pub project: Project,
    pub mpi: Mpi,
}

/// Runs `test` with Debian's two MPIs.
pub fn on_both(test: impl Fn(&Job)) {
    for mpi in [Mpi::open_mpi(), Mpi::mpich()] {
        println!("with {}", mpi.compiler.display());
        test(&Job::new(mpi));
    }
}

pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("suites/mpi/programs").join(name)
}

impl Job {
    pub fn new(mpi: Mpi) -> Self {
        Self { project: Project::new(), mpi }
    }

    /// The MPI's C compiler behind `prefix`, which is `env`, or `scorep` with its flags.
    pub fn compiler(&self, prefix: &str) -> Command {
        let mut command = self.project.command(prefix);
        command.arg(&self.mpi.compiler).env("MPICH_CC", "gcc");
        command
    }

    pub fn build(&self, prefix: &str, name: &str, flags: &str) {
        succeed(self.compiler(prefix).arg(source(name)).args(flags.split_whitespace()));
    }

    pub fn launcher(&self, arguments: &str) -> Command {
        let mut command = scorep_tests::time_limited(&self.mpi.launcher);
        command.current_dir(self.project.path("")).envs(LAUNCH_ANYWHERE);
        // conda-forge's wrappers record no search path.
        if let Some(prefix) = self.mpi.launcher.ancestors().nth(2) {
            command.env("LD_LIBRARY_PATH", prefix.join("lib"));
        }
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    /// Standard output and standard error of a job that must succeed.
    pub fn run(&self, arguments: &str) -> (String, String) {
        succeed(&mut self.launcher(arguments))
    }

    pub fn experiment(&self) -> PathBuf {
        experiment_directory(&self.project.path("")).unwrap()
    }

    pub fn profile(&self) -> Profile {
        Profile::read(&self.experiment().join("profile.cubex")).unwrap()
    }
}

/// Checks lines such as `MPI_Send visits=2 bytes_sent=8`.
#[track_caller]
pub fn assert_totals(profile: &Profile, lines: &[&str]) {
    for line in lines {
        scorep_tests::tree::check_total(profile, line).unwrap();
    }
}
