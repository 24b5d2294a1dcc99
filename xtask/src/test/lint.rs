//! Formatters and linters, for each language in the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use xtask::{checkout, process, python};

/// The linter and the type checker of the report's page. Nothing else needs Node.
const WEB_TOOLS: [&str; 2] = ["@biomejs/biome@2.6.11", "typescript@7.1.2"];

pub fn run() -> Result<()> {
    process::announce(checkout::cargo().args(["fmt", "--all", "--check"]))?;

    let files = checkout::source_files()?;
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
    lint_page()?;

    let clippy =
        ["clippy", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"];
    process::announce(checkout::cargo().args(clippy))
}

fn lint_page() -> Result<()> {
    let tools = checkout::target().join("web-tools");
    let (stamp, wanted) = (tools.join("installed.txt"), WEB_TOOLS.join(" "));
    if !fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        let mut npm = Command::new("npm");
        npm.args(["install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]);
        process::announce(npm.arg("--prefix").arg(&tools).args(WEB_TOOLS))?;
        fs::write(stamp, wanted)?;
    }
    let checks: [(_, &[&str]); 2] =
        [("biome", &["ci", "--error-on-warnings"]), ("tsc", &["--project", "."])];
    checks.into_iter().try_for_each(|(tool, arguments)| {
        let mut command = Command::new(tools.join("node_modules/.bin").join(tool));
        process::announce(
            command.args(arguments).current_dir(checkout::root().join("crates/page/web")),
        )
    })
}

fn lint(linter: &mut Command, files: &[PathBuf], wanted: fn(&Path) -> bool) -> Result<()> {
    let files = files.iter().filter(|file| wanted(file));
    let relative = files.filter_map(|file| file.strip_prefix(checkout::root()).ok());
    process::announce(linter.current_dir(checkout::root()).args(relative))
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
