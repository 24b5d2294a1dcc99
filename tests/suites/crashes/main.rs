//! Runs that do not reach their end, and what `scorep-recover` makes of them.

mod endings;
mod killing;
mod recovery;

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use scorep_tests::profile::Profile;
use scorep_tests::project::Project;
use scorep_tests::trace::Trace;
use serde_json::Value;
use xtask::{checkout, process};

/// The directory of `faults` and of its `plain` build.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let directory = checkout::fresh_directory("crashes").unwrap();
    let mut measured = scorep_tests::command("scorep");
    measured.args(["--thread=none", "g++"]);
    for (mut compiler, name) in [(measured, "faults"), (Command::new("g++"), "plain")] {
        compiler.args(["-g", "-O1"]).arg(checkout::root().join("tests/suites/crashes/faults.cpp"));
        process::read(compiler.arg("-o").arg(directory.join(name))).unwrap();
    }
    directory
});

/// A traced run of `line` into `results`, with no core dump. The process is the program's own.
fn run(project: &Project, line: &str) -> Command {
    let mut command = project
        .command(&format!("env --default-signal prlimit --core=0 --stack=1000000 --cpu=90 {line}"));
    command.env("SCOREP_EXPERIMENT_DIRECTORY", "results").envs(xtask::mpi::LAUNCH_ANYWHERE);
    command.env("SCOREP_ENABLE_TRACING", "yes").env("SCOREP_THROTTLE", "off");
    command
}

fn built(project: &Project, name: &str, arguments: &str) -> Command {
    run(project, &format!("{} {arguments}", shell_words::quote(BUILT.join(name).to_str().unwrap())))
}

/// Killed when it is dropped.
struct Running(Child);

impl Running {
    /// Returns once there is a checkpoint.
    fn start(project: &Project, command: &mut Command) -> Self {
        command
            .env("SCOREP_CHECKPOINT_INTERVAL", "4ms")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let running = Self(command.spawn().unwrap());
        wait_until(|| project.path("results/unfinished/0.checkpoint").exists());
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(90), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

struct Recovered {
    said: String,
    partial: Value,
    profile: Profile,
}

impl Recovered {
    /// Both outside readers must accept the results, which must agree and be marked.
    fn of(project: &Project) -> Self {
        let said = project.run("scorep-recover results");
        let partial: Value = serde_json::from_str(&project.read("results/partial.json")).unwrap();
        let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
        let trace = Trace::read(&project.path("results/traces.otf2")).unwrap();
        trace.compare(&profile).unwrap();
        let reason = partial["reason"].as_str().unwrap();
        assert!(trace.text.contains(&format!("SCOREP_RS::PARTIAL\nProperty value {reason}")));
        let mark = cubex::Attribute::new(cubex::PARTIAL_ATTRIBUTE, reason);
        assert!(profile.definitions.attributes.contains(&mark));
        assert_eq!(partial["version"], 1);
        Self { said, partial, profile }
    }
}
