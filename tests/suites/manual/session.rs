//! Types a page's blocks into one shell, from top to bottom, and judges what they print.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use scorep_tests::manual::{Block, Page};
use scorep_tests::project::{Project, shell};
use xtask::checkout;

use crate::scenes::{self, Scene};

/// Printed before each block's output.
const NEXT_BLOCK: &str = "@@@ next block";

pub fn run(page: &Page) -> Result<()> {
    let place = |block: &Block| format!("{}:{}", page.path.display(), block.line);
    for (at, block) in page.blocks.iter().enumerate() {
        let is_other_shell = is_for_a_shell(block) && block.language != "sh";
        ensure!(!is_other_shell, "{}: write commands in a block of `sh`", place(block));
        let follows_commands = page.blocks[..at].last().is_some_and(is_run);
        ensure!(block.role != "output" || follows_commands, "{}: output of what?", place(block));
    }
    if !page.blocks.iter().any(is_run) {
        return Ok(());
    }

    let scene = scenes::of(page);
    let project = Project::new();
    let output = session(&project, page, &scene)?.output()?;
    let transcript = String::from_utf8_lossy(&output.stdout);
    let outputs: Vec<_> = transcript.split(NEXT_BLOCK).skip(1).collect();
    if !output.status.success() {
        let block = page.blocks[..outputs.len()].last().map_or("the scene".into(), place);
        bail!("{block} failed ({}):\n{transcript}", output.status);
    }

    for (at, (block, printed)) in page.blocks.iter().zip(&outputs).enumerate() {
        let is_complaint = |line: &&str| line.contains("warning:") || line.contains("error:");
        for complaint in printed.lines().filter(is_complaint) {
            let is_expected = scene.warnings.iter().any(|part| complaint.contains(part));
            ensure!(is_expected, "{} complains:\n{printed}", place(block));
        }
        if block.role == "output" {
            let printed = outputs[at - 1];
            for line in block.code.lines() {
                ensure!(shows(printed, line), "{}: no '{line}' in:\n{printed}", place(block));
            }
        }
    }
    for part in scene.prints {
        ensure!(outputs.iter().any(|it| it.contains(part)), "no '{part}' in:\n{transcript}");
    }
    Ok(())
}

pub fn is_for_a_shell(block: &Block) -> bool {
    ["sh", "bash", "shell", "console"].contains(&block.language.as_str())
}

fn is_run(block: &Block) -> bool {
    block.language == "sh" && !block.is_excused
}

fn session(project: &Project, page: &Page, scene: &Scene) -> Result<Command> {
    let mut script =
        format!("exec 2>&1\ncp \"$TESTS\"/suites/manual/files/* .\n{}\n", scene.before);
    for block in &page.blocks {
        script += &format!("echo '{NEXT_BLOCK}'\n");
        if let Some(name) = block.role.strip_prefix("file=") {
            script += &format!("printf %s {} >{name}\n", shell_words::quote(&block.code));
        } else if is_run(block) {
            // Bash does not stop when a command fails before `&&`.
            script += &block.code.replace(" && ", "\n");
        }
    }
    script += scene.after;

    let installation = scorep_tests::installation();
    let mut command = shell(&project.path(""), &installation.prefix.join("bin"), &script);
    command.env("TESTS", checkout::root().join("tests")).env("OMP_NUM_THREADS", "2");
    // Pages write below `~`, but Rust's tools must still find themselves.
    let home = PathBuf::from(env::var_os("HOME").unwrap_or_default());
    for (name, default) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        command.env(name, env::var_os(name).unwrap_or_else(|| home.join(default).into()));
    }
    std::fs::create_dir(project.path("home"))?;
    command.env("HOME", project.path("home")).envs((scene.tools)()?);
    Ok(command)
}

/// Whether `printed` has the `shown` line. Times, shares, a finding's rank and the breaks between
/// words may differ, and `...` stands for anything.
fn shows(printed: &str, shown: &str) -> bool {
    let varying = Regex::new(r"(?m)[-+<]?\d[\d.]*(%| [mun]?s\b)|^ +\d+\. ").unwrap();
    let stable = |text: &str| {
        varying.replace_all(text, " # ").split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let parts: Vec<_> = stable(shown).split("...").map(|it| regex::escape(it.trim())).collect();
    Regex::new(&parts.join(".*")).unwrap().is_match(&stable(printed))
}
