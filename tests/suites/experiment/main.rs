//! Settings and the experiment directory, as a measured program's user meets them.

mod directory;
mod settings;
mod surroundings;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use scorep_tests::profile::{self, Profile};
use tempfile::TempDir;
use xtask::{checkout, process};

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = checkout::fresh_directory("experiment").unwrap().join("program");
    let source = checkout::root().join("tests/suites/experiment/program.c");
    process::read(scorep_tests::command("scorep").arg("gcc").arg(source).arg("-o").arg(&program))
        .unwrap();
    program
});

/// An empty directory to run the program in.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn command(&self, settings: &[(&str, &str)]) -> Command {
        let mut command = scorep_tests::time_limited(&*PROGRAM);
        command.current_dir(&self.0).envs(settings.iter().copied());
        command
    }

    /// Runs the program to its normal end, and returns its standard error.
    fn run(&self, settings: &[(&str, &str)]) -> String {
        let (status, stdout, stderr) = texts(self.command(settings).output().unwrap());
        assert_eq!((status, stdout.as_str()), (Some(0), "hello\n"), "{stderr}");
        stderr
    }

    /// Expects the program to be stopped before `main`, with a message that has all of `words`.
    fn assert_refused(&self, settings: &[(&str, &str)], words: &[&str]) {
        let (status, stdout, stderr) = texts(self.command(settings).output().unwrap());
        assert_eq!((status, stdout.as_str()), (Some(1), ""), "{stderr}");
        for word in words.iter().chain(&["scorep: error: "]) {
            assert!(stderr.contains(word), "no '{word}' in:\n{stderr}");
        }
    }

    fn experiment(&self) -> PathBuf {
        profile::experiment_directory(self.0.path()).unwrap()
    }

    fn entries(&self) -> Vec<String> {
        entries(self.0.path())
    }
}

fn texts(output: Output) -> (Option<i32>, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

fn entries(directory: &Path) -> Vec<String> {
    let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
    let mut names: Vec<_> = directory.read_dir().unwrap().map(|it| name(it).unwrap()).collect();
    names.sort();
    names
}

fn assert_complete(profile: &Path) {
    let profile = Profile::read(profile).unwrap();
    let visits = ["greet", "left", "right"].map(|region| profile.total("visits", region));
    assert_eq!(visits, [1.0, 256.0, 255.0]);
}
