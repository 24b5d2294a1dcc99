//! `scenes.c`, built with the stand-in, and what a run of it leaves.

use std::path::PathBuf;
use std::process::Command;

use regex::Regex;
use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, succeed};
use scorep_tests::trace::Trace;
use scorep_tests::tree::{View, check_total};
use xtask::cupti::{RELEASES, Release};

fn sources() -> PathBuf {
    xtask::checkout::root().join("tests/suites/cupti")
}

/// Lets `compiler` find a release's headers, and its newest records as `NewestKernel` and so on.
pub fn use_headers<'a>(compiler: &'a mut Command, release: &Release) -> &'a mut Command {
    let folders = release.install().unwrap();
    let header = std::fs::read_to_string(folders[0].join("include/cupti_activity.h")).unwrap();
    for record in ["Kernel", "Memcpy", "MemcpyPtoP", "Memset"] {
        let pattern = Regex::new(&format!(r"\}} CUpti_Activity{record}(\d+);")).unwrap();
        let numbers = pattern.captures_iter(&header).map(|found| found[1].parse::<u32>().unwrap());
        let newest = numbers.max().unwrap();
        compiler.arg(format!("-DNewest{record}=CUpti_Activity{record}{newest}"));
    }
    for folder in folders {
        compiler.arg("-isystem").arg(folder.join("include"));
    }
    compiler
}

/// Has the stand-in as `libcuda.so.1` and as the CUPTI of the toolkit in `cuda`.
pub struct Lab(pub Project);

impl Lab {
    pub fn new() -> Self {
        Self::with(&RELEASES[1], "gcc")
    }

    pub fn with(release: &Release, compiler: &str) -> Self {
        let (project, stand_in) = (Project::new(), sources().join("stand_in"));
        // As one unit, since the headers take most of the time.
        let parts = "-include callbacks.c -include activity.c";
        let library = "-shared -fPIC -Wl,-soname,libcuda.so.1 -o libcuda.so.1";
        let mut build = project.command(&format!("gcc -Wall -Wextra -Werror {parts} {library} -I"));
        succeed(use_headers(build.arg(&stand_in).arg(stand_in.join("driver.c")), release));
        project.run("mkdir -p cuda/extras/CUPTI/lib64");
        let cupti = format!("cuda/extras/CUPTI/lib64/libcupti.so.{}", release.name);
        std::os::unix::fs::symlink(project.path("libcuda.so.1"), project.path(cupti)).unwrap();
        let lab = Self(project);
        lab.build_scenes(&format!("scorep --cuda {compiler}"));
        lab
    }

    pub fn build_scenes(&self, compiler: &str) {
        let mut build = self.0.command(&format!("{compiler} -o scenes -I"));
        build.arg(sources().join("stand_in")).arg(sources().join("scenes.c"));
        succeed(build.args(["libcuda.so.1", "-Wl,-rpath,$ORIGIN"]));
    }

    /// Leaves the directory `results`, and returns standard error. `line` may start with settings.
    pub fn record(&self, line: &str) -> String {
        let settings = "CUDA_HOME=cuda CUDA_PATH= SCOREP_QUIET=1 SCOREP_ENABLE_TRACING=yes \
                        SCOREP_EXPERIMENT_DIRECTORY=results";
        let mut command = self.0.command(&format!("timeout 90 env {settings} {line}"));
        let (stdout, stderr) = succeed(command.envs(xtask::mpi::LAUNCH_ANYWHERE));
        assert!(stdout.starts_with("42"), "{stdout}");
        stderr
    }

    /// As `record`. The readers must accept the profile and the trace.
    pub fn run(&self, line: &str) -> Run {
        let stderr = self.record(line);
        let profile = Profile::read(&self.0.path("results/profile.cubex")).unwrap();
        let anchor = self.0.path("results/traces.otf2");
        let trace = anchor.exists().then(|| Trace::read(&anchor).unwrap());
        trace.iter().for_each(|trace| trace.compare(&profile).unwrap());
        std::fs::remove_dir_all(self.0.path("results")).unwrap();
        Run { profile, trace, stderr }
    }

    /// A run without a warning.
    #[track_caller]
    pub fn clean_run(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.stderr, "", "{line}");
        run
    }
}

pub struct Run {
    pub profile: Profile,
    trace: Option<Trace>,
    pub stderr: String,
}

impl Run {
    pub fn trace(&self) -> &Trace {
        self.trace.as_ref().expect("the run was traced")
    }

    #[track_caller]
    pub fn assert_tree(&self, scope: &str, tree: &str) {
        View::new(&self.profile, scope, &[]).and_then(|view| view.check(tree)).unwrap();
    }

    #[track_caller]
    pub fn assert_totals(&self, lines: &[&str]) {
        lines.iter().for_each(|line| check_total(&self.profile, line).unwrap());
    }

    /// The stand-in's durations are made up, so only the conversion between clocks can be off.
    #[track_caller]
    pub fn assert_seconds(&self, region: &str, expected: f64) {
        let found = self.profile.total("time", region);
        assert!(
            (found / expected - 1.0).abs() < 0.005,
            "{region} took {found} s, not {expected} s"
        );
    }

    pub fn visits(&self, region: &str) -> f64 {
        self.profile.total("visits", region)
    }

    pub fn locations(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.profile.locations().map(|at| self.profile.location_name(at)).collect();
        names.sort();
        names
    }

    /// When the trace has `kind` of event in one of the regions.
    pub fn times(&self, kind: &str, regions: &[&str]) -> Vec<u64> {
        let events = self.trace().of_kind(kind).filter(|event| regions.contains(&event.region()));
        events.map(|event| event.time).collect()
    }
}
