//! A scratch directory with sources, and a compiler cache of its own.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::profile::Profile;
use crate::tree::View;

const SOURCES: &[(&str, &str)] = &[
    ("lib.c", "int answer(void) { return 42; }\n"),
    (
        "main.c",
        "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\\n\", answer()); }\n",
    ),
    ("app.c", "#include <stdio.h>\nint main(void) { puts(\"42\"); }\n"),
    (
        "app.cpp",
        "#include <cstdio>\nint main() { try { throw 42; } catch (int n) { std::printf(\"%d\\n\", n); } }\n",
    ),
    ("app.f90", "program app\n  print '(i0)', 42\nend program\n"),
];

/// Each compiler with a program in its language that prints 42.
pub const COMPILERS: &[(&str, &str)] = &[
    ("gcc", "app.c"),
    ("g++", "app.cpp"),
    ("gfortran", "app.f90"),
    ("clang", "app.c"),
    ("clang++", "app.cpp"),
];

pub struct Project(TempDir);

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for (name, text) in SOURCES {
            project.write(name, text);
        }
        project
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn script(&self, name: &str, body: &str) {
        self.write("script.txt", format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path("script.txt"), fs::Permissions::from_mode(0o755)).unwrap();
        self.copy_program(&self.path("script.txt"), name);
    }

    /// A file that this process wrote could still be open in another test's child, and so "busy".
    pub fn copy_program(&self, from: &Path, to: &str) {
        succeed(self.command("install -D").arg(from).arg(to));
    }

    /// The command `line`, split as a shell would. `PATH` starts with the project's `bin` and the
    /// installed commands.
    pub fn command(&self, line: &str) -> Command {
        let words = shell_words::split(line).unwrap();
        let mut command = match words[0].as_str() {
            local if local.starts_with("./") => xtask::process::isolated(self.path(local)),
            other => xtask::process::isolated(other),
        };
        let first = [self.path("bin"), crate::installation().prefix.join("bin")];
        let rest = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(first.into_iter().chain(env::split_paths(&rest))).unwrap();
        command.args(&words[1..]).current_dir(self.0.path()).env_remove("LD_LIBRARY_PATH");
        command.env("XDG_CACHE_HOME", self.path("cache")).env("XDG_DATA_HOME", self.path("data"));
        command.env("PATH", path).env("CCACHE_DIR", self.path("cache/ccache"));
        command
    }

    /// Runs a program that prints 42, and compares its call tree as [`View::check`] does.
    #[track_caller]
    pub fn assert_tree(&self, line: &str, tree: &str) {
        let results = self.path("results");
        let (output, _) = succeed(self.command(line).env("SCOREP_EXPERIMENT_DIRECTORY", &results));
        assert_eq!(output, "42\n");
        let profile = Profile::load(&results.join("profile.cubex")).unwrap();
        View::new(&profile, "", &[]).and_then(|view| view.check(tree)).unwrap();
        fs::remove_dir_all(results).unwrap();
    }

    /// Standard output of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        succeed(&mut self.command(line)).0
    }

    /// Runs a command that must succeed without a diagnostic.
    pub fn build(&self, line: &str) {
        assert_eq!(succeed(&mut self.command(line)).1, "", "{line}");
    }

    /// What `scorep --dry-run <line>` prints.
    pub fn dry_run(&self, line: &str) -> String {
        succeed(&mut self.command(&format!("scorep --dry-run {line}"))).1
    }

    /// The error message of `scorep <line>`, which must have a cause and a remedy.
    pub fn refusal(&self, line: &str) -> String {
        let message = fail(&mut self.command(&format!("scorep {line}")));
        for part in ["scorep: error: ", "\n  cause: ", "\n  help: "] {
            assert_has(&message, part);
        }
        message
    }

    /// The libraries that a program or library needs, in the loader's order.
    pub fn needed(&self, file: &str) -> Vec<String> {
        let headers = self.run(&format!("objdump -p {file}"));
        let names = headers.lines().filter_map(|line| line.trim().strip_prefix("NEEDED"));
        names.map(|name| name.trim().to_owned()).collect()
    }
}

/// Standard output and standard error.
pub fn succeed(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}{}",
        output.status,
        text(&output.stdout),
        text(&output.stderr)
    );
    (text(&output.stdout), text(&output.stderr))
}

/// Standard error of a command that must end with status 1.
pub fn fail(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{command:?}: {message}");
    message
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no '{part}' in: {text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "unexpected '{part}' in: {text}");
}

/// Bash, set to stop at the first failure, in `directory` and with `commands` first in `PATH`.
pub fn shell(directory: &Path, commands: &Path, script: &str) -> Command {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = [commands.to_owned()].into_iter().chain(std::env::split_paths(&inherited));
    let mut command = crate::time_limited("bash");
    command.args(["-euo", "pipefail", "-c", script]).current_dir(directory);
    command.env("PATH", std::env::join_paths(path).unwrap()).envs(xtask::mpi::LAUNCH_ANYWHERE);
    command.env("XDG_CACHE_HOME", directory.join("cache"));
    command.env("XDG_DATA_HOME", directory.join("data"));
    for name in ["LD_LIBRARY_PATH", "CC", "CXX", "FC", "MANPATH"] {
        command.env_remove(name);
    }
    command
}
