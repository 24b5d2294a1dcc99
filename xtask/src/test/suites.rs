//! Builds and runs what `cargo test` would, but keeps the cores busy while a suite waits.

use std::process::Command;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result, ensure};
use xtask::checkout::{self, Executable};
use xtask::install::Installation;
use xtask::{arm, process};

pub const TEST: [&str; 3] = ["test", "--workspace", "--all-features"];

/// The end-to-end suites that judge no measured time, longest first. They and the crates' own tests
/// run side by side. Each other suite then has the machine to itself.
#[rustfmt::skip]
const UNTIMED: &[&str] = &[
    "install", "build_systems", "bindings", "manual", "site_checks", "shared_data", "otf2", "driver",
    "threads", "troubles", "tracing", "mpi", "query", "user", "run", "gpu_suite", "score", "workflow",
    "cube", "experiment", "tidy",
];

pub struct Suites {
    untimed: Vec<Command>,
    timed: Vec<Command>,
}

pub fn build() -> Result<Suites> {
    let mut tests = checkout::executables(checkout::cargo().args(TEST).arg("--no-run"))?;
    tests.retain(|executable| executable.is_test);
    Installation::in_target()?;

    let is_end_to_end = |test: &Executable| test.package == checkout::root().join("tests");
    let rank = |test: &Executable| {
        let listed = UNTIMED.iter().position(|name| *name == test.name);
        if is_end_to_end(test) { listed } else { Some(UNTIMED.len()) }
    };
    tests.sort_by_key(|test| (rank(test), test.name.clone()));
    let (untimed, timed): (Vec<_>, Vec<_>) = tests.iter().partition(|test| rank(test).is_some());
    let command = |test: &Executable| {
        let mut command = Command::new(&test.path);
        command.current_dir(&test.package);
        command
    };
    let mut examples = checkout::cargo();
    examples.args(TEST).args(["--doc", "--no-fail-fast"]);
    let programs = tests.iter().find(|test| test.name == "programs" && is_end_to_end(test));
    let mut on_arm = command(programs.context("cargo built no suite 'programs'")?);
    on_arm.env(arm::SELECTION, "core");
    Ok(Suites {
        untimed: [arm::build_scorep()?]
            .into_iter()
            .chain(untimed.into_iter().map(command))
            .chain([examples])
            .collect(),
        timed: timed.into_iter().map(command).chain([on_arm]).collect(),
    })
}

pub fn run(Suites { untimed, timed }: Suites) -> Result<()> {
    let (queue, errors) = (Mutex::new(untimed.into_iter()), Mutex::new(Vec::new()));
    let note = |outcome: Result<()>| {
        errors.lock().expect("no holder panics").extend(outcome.err().map(|it| format!("{it:#}")));
    };
    let next = || queue.lock().expect("no holder panics").next();
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| std::iter::from_fn(next).map(run_aside).for_each(note));
        }
    });
    timed.into_iter().for_each(|mut suite| note(process::announce(&mut suite)));
    let errors = errors.into_inner().expect("no holder panics");
    ensure!(errors.is_empty(), "tests failed:\n{}", errors.join("\n"));
    Ok(())
}

/// Prints the output in one piece, at the end.
fn run_aside(mut suite: Command) -> Result<()> {
    let shown = process::show(&suite);
    // A pipe would stay open for as long as any process lives that a test has left behind.
    let log = tempfile::NamedTempFile::new()?;
    let file = log.as_file();
    let status = suite.stdout(file.try_clone()?).stderr(file.try_clone()?).status();
    let status = status.with_context(|| format!("cannot start `{shown}`"))?;
    eprint!("\n$ {shown}\n{}", String::from_utf8_lossy(&std::fs::read(&log)?));
    ensure!(status.success(), "`{shown}` failed ({status})");
    Ok(())
}
