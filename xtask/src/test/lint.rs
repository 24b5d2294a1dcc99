//! Formatters and linters, for each language in the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use walkdir::WalkDir;
use xtask::{checkout, process, python};

pub fn run() -> Result<()> {
    process::announce(checkout::cargo().args(["fmt", "--all", "--check"]))?;

    let files = source_files()?;
    let interpreter = python::interpreter()?;
    let python_tools: [&[&str]; 3] = [
        &["ruff", "format", "--check", "--no-cache"],
        &["ruff", "check", "--no-cache"],
        &["mypy", "--strict", "--ignore-missing-imports", "--cache-dir=/dev/null"],
    ];
    for tool in python_tools {
        lint(Command::new(&interpreter).arg("-m").args(tool), &files, is_python)?;
    }
    lint(&mut Command::new("shellcheck"), &files, is_shell)?;

    let clippy =
        ["clippy", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"];
    process::announce(checkout::cargo().args(clippy))
}

fn lint(linter: &mut Command, files: &[PathBuf], wanted: fn(&Path) -> bool) -> Result<()> {
    let files = files.iter().filter(|file| wanted(file));
    let relative = files.filter_map(|file| file.strip_prefix(checkout::root()).ok());
    process::announce(linter.current_dir(checkout::root()).args(relative))
}

fn source_files() -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(checkout::root()).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|it| it.file_name() != "target" && it.file_name() != ".git") {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn is_python(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "py")
}

fn is_shell(file: &Path) -> bool {
    let names_a_shell = |line: &str| line.starts_with("#!") && line.ends_with("sh");
    match file.extension() {
        Some(extension) => extension == "sh",
        None => {
            fs::read_to_string(file).is_ok_and(|it| it.lines().next().is_some_and(names_a_shell))
        }
    }
}
