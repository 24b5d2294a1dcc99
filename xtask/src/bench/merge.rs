//! How the merge and the recovery grow with the job. `tests/benchmarks/merge` does the work.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask::{checkout, process};

use super::lab::{Lab, Series, Tool};
use super::report::{Comparison, Figure, Spread};

/// Each has 10 threads.
const RANKS: [u32; 3] = [100, 1_000, 10_000];
const ROUNDS: usize = 3;

/// The name under which the program prints each, and its title.
const ROWS: &[(&str, &str)] = &[
    ("profile-megabytes", "the profile, MB"),
    ("median-milliseconds", "the median rank's CPU time, ms"),
    ("busiest-milliseconds", "the busiest rank's but the writer, ms"),
    ("busiest-messages", "its messages"),
    ("writer-seconds", "the writer's CPU time, s"),
    ("writer-megabytes", "its peak memory, MB"),
    ("path-profile", "the critical path of the profile, s"),
    ("path-trace", "what a trace adds to it, s"),
    ("recovery-seconds", "the recovery's CPU time, s"),
    ("recovery-megabytes", "its peak memory, MB"),
];

type Costs = BTreeMap<String, f64>;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // No compiler is involved.
    if lab.compiler.c != "gcc" {
        return Ok(Vec::new());
    }
    let program = build()?;
    let round = |_| RANKS.iter().map(|&ranks| run(&program, ranks, &lab.directory)).collect();
    let rounds: Vec<Vec<Costs>> = (0..ROUNDS).map(round).collect::<Result<_>>()?;
    print_table(&rounds);

    let figure = |title, unit, target, of_round: &dyn Fn(&[Costs]) -> f64| {
        let values = rounds.iter().map(|round| of_round(round)).collect();
        let series = vec![Series { tool: Tool::Ours(program.clone()), values }];
        Figure { title, unit, comparison: Comparison::None, target, series }
    };
    let growth = |title, target, name: &str, base: usize| {
        figure(title, "x", target, &|jobs| jobs[2][name] / jobs[base][name])
    };
    let share = |title, target, name: &str| {
        figure(title, "%", target, &|jobs| 100.0 * jobs[2][name] / jobs[2]["profile-megabytes"])
    };
    Ok(vec![
        // The logarithm of 10,000 is twice that of 100.
        growth("the busiest other rank, 10,000 ranks over 100", 2.0, "busiest-milliseconds", 0),
        growth("the writer, 10,000 ranks over 1,000", 12.0, "writer-seconds", 1),
        growth("the recovery, 10,000 ranks over 1,000", 12.0, "recovery-seconds", 1),
        share("the writer's peak memory over the largest profile", 10.0, "writer-megabytes"),
        share("the recovery's peak memory over the largest profile", 10.0, "recovery-megabytes"),
    ])
}

fn build() -> Result<PathBuf> {
    let build = ["build", "--release", "--package", "scorep-merge-bench"];
    let mut built = checkout::executables(checkout::cargo().args(build))?;
    Ok(built.pop().context("cargo has built no program")?.path)
}

fn run(program: &Path, ranks: u32, scratch: &Path) -> Result<Costs> {
    let (mut costs, directory) = (Costs::new(), scratch.join("experiment"));
    for task in ["live", "recover"] {
        let mut command = process::isolated(program);
        let printed = process::read(command.args([task, &ranks.to_string()]).arg(&directory))?;
        fs::remove_dir_all(&directory)?;
        for (name, number) in printed.lines().filter_map(|line| line.split_once(' ')) {
            costs.insert(name.into(), number.parse()?);
        }
    }
    Ok(costs)
}

fn print_table(rounds: &[Vec<Costs>]) {
    let heads = RANKS.map(|ranks| format!("{:>30}", format!("{ranks} ranks of 10 threads")));
    println!("\n{:40}{}", "merge, 1,000 call paths", heads.concat());
    for &(name, title) in ROWS {
        let cell = |job: usize| {
            let Spread { low, median, high } = Spread::of(rounds.iter().map(|it| it[job][name]));
            format!("{:>30}", format!("{median:.2} ({low:.2} to {high:.2})"))
        };
        println!("  {title:38}{}", (0..RANKS.len()).map(cell).collect::<String>());
    }
}
