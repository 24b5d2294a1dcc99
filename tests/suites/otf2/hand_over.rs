//! Our `otf2-print` lets another one on the `PATH` run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use scorep_tests::listing::quiet_output;
use tempfile::TempDir;

const OUR_ANSWER: &str = "otf2-print (scorep-rs) ";

/// A `PATH` with an `otf2-print` in each directory.
struct SearchPath {
    root: TempDir,
    directories: Vec<PathBuf>,
}

impl SearchPath {
    /// Holds ours, a link to it, a copy of it, a script that calls it, and a broken command.
    fn with_all_but_another() -> Self {
        let ours = scorep_tests::installation().path("otf2-print");
        let directories = vec![ours.parent().unwrap().to_owned()];
        let mut path = Self { root: tempfile::tempdir().unwrap(), directories };
        symlink(&ours, path.add()).unwrap();
        // A file that this process wrote may still be open in another test's child, and then cannot run.
        quiet_output(Command::new("cp").arg(&ours).arg(path.add()));
        path.add_script("exec otf2-print \"$@\"");
        path.add_script("echo 'a library is missing' >&2; exit 127");
        path
    }

    fn add(&mut self) -> PathBuf {
        let directory = self.root.path().join(format!("bin {}", self.directories.len()));
        fs::create_dir(&directory).unwrap();
        self.directories.push(directory.clone());
        directory.join("otf2-print")
    }

    fn add_script(&mut self, commands: &str) {
        let script = self.add();
        let write = ["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$2\"", "sh", commands];
        quiet_output(Command::new("sh").args(write).arg(&script));
        fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn otf2_print(&self) -> Command {
        let mut setting = std::ffi::OsString::from("PATH=");
        setting.push(std::env::join_paths(&self.directories).unwrap());
        let mut command = scorep_tests::time_limited("env");
        command.env_remove("OTF2_PRINT_BUILTIN").arg(setting).arg("otf2-print");
        command
    }
}

#[test]
fn it_never_hands_over_to_one_of_ours_or_a_broken_one() {
    let path = SearchPath::with_all_but_another();
    assert!(quiet_output(path.otf2_print().arg("--version")).starts_with(OUR_ANSWER));
}

#[test]
fn the_original_runs_unless_switched_off() {
    let mut path = SearchPath::with_all_but_another();
    symlink(which::which("otf2-print").unwrap(), path.add()).unwrap();
    assert!(quiet_output(path.otf2_print().arg("-V")).starts_with("otf2-print: version "));
    let ours = quiet_output(path.otf2_print().arg("-V").env("OTF2_PRINT_BUILTIN", "1"));
    assert!(ours.starts_with(OUR_ANSWER));
}

#[test]
fn the_other_gets_the_arguments_and_gives_the_status() {
    let mut path = SearchPath::with_all_but_another();
    path.add_script("[ \"$1\" = --version ] && exit; printf '<%s>' \"$@\"; exit 3");
    let output = path.otf2_print().args(["--unknown to us", "$HOME", ""]).output().unwrap();
    assert_eq!(output.stdout, b"<--unknown to us><$HOME><>");
    assert_eq!(output.status.code(), Some(3));
}
