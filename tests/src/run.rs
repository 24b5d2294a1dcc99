//! A traced run of a project's program, and what it left.

use std::path::PathBuf;

use xtask::mpi::LAUNCH_ANYWHERE;

use crate::profile::Profile;
use crate::project::{Project, succeed};
use crate::trace::Trace;
use crate::tree::View;

pub struct Run {
    pub stdout: String,
    pub stderr: String,
    pub directory: PathBuf,
}

impl Run {
    /// `line` may start with settings.
    pub fn of(project: &Project, line: &str) -> Self {
        let settings = "SCOREP_ENABLE_TRACING=yes SCOREP_EXPERIMENT_DIRECTORY=results";
        let mut command = project.command(&format!("timeout 90 env {settings} {line}"));
        let (stdout, stderr) = succeed(command.envs(LAUNCH_ANYWHERE));
        Self { stdout, stderr, directory: project.path("results") }
    }

    /// What `scorep-recover` makes of a run that dies.
    pub fn recovered(project: &Project, line: &str) -> Self {
        Self::of(project, &format!("sh -c 'ulimit -c 0; env {line}; scorep-recover results'"))
    }

    pub fn profile(&self) -> Profile {
        Profile::load(&self.directory.join("profile.cubex")).unwrap()
    }

    pub fn trace(&self) -> Trace {
        Trace::read(&self.directory.join("traces.otf2")).unwrap()
    }

    #[track_caller]
    pub fn assert_tree(&self, tree: &str) {
        View::new(&self.profile(), "", &[]).unwrap().check(tree).unwrap();
    }
}
