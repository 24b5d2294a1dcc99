//! Runs the commands that the manual shows, and follows its links. `docs/testing.md` has the rules.

mod excused;
mod links;
mod scenes;
mod session;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use scorep_tests::manual::Page;
use xtask::{checkout, process};

fn main() {
    let mut trials = vec![trial("links".into(), links::check), trial("demo".into(), demo)];
    for page in Page::all() {
        if page.blocks.iter().any(session::is_for_a_shell) {
            let name = page.path.display().to_string();
            trials.push(trial(name, move || excused::check(&page).and(session::run(&page))));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// The README's first command.
fn demo() -> Result<()> {
    let output = process::read(checkout::cargo().args(["xtask", "demo"]))?;
    for part in ["step 1000: heat", "2 ranks", "diffuse", "heat.html"] {
        ensure!(output.contains(part), "no '{part}' in:\n{output}");
    }
    Ok(())
}
