//! The time and memory that the commands need for large profiles.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use xtask::install::Installation;

use super::imbalanced_profile::ImbalancedProfile;
use super::lab::{Cost, Lab, Series, Tool};
use super::report::{Comparison, Figure};

const PROFILE: &str = "large.cubex";
const IMBALANCE: &str = ". Load imbalance: 2.50 s";
/// Ranks, and the threads of each.
const JOBS: [(usize, usize); 4] = [(1_000, 1), (10_000, 1), (100_000, 1), (10_000, 10)];
const PATHS: usize = 1_000;
const SECONDS: f64 = 10.0;
const MEGABYTES: f64 = 1000.0;
/// From one size to the next, the file grows tenfold and leaves the processor's caches.
const GROWTH: f64 = 15.0;

/// Each with a part of what it must print. These are held to [`SECONDS`].
const READERS: [(&str, &str); 2] =
    [("scorep-score -r", "function_1"), ("scorep-report", IMBALANCE)];
/// These are held to [`GROWTH`], since some write more than they read.
const OTHERS: [(&str, &str); 9] = [
    ("scorep-report --json", "function_1"),
    ("scorep-report --html=output", ""),
    ("scorep-report --diff large.cubex", ""),
    ("cube_stat -t 5", "function_1"),
    ("cube_info -t -v", "function_1"),
    ("cube_calltree -m time", "function_1"),
    ("cube_dump -m time -t aggr", "function_1"),
    ("cube_diff -o output.cubex large.cubex", "done"),
    ("cube_remap2 -o output.cubex", "done"),
];

/// Many call paths.
pub fn report(lab: &Lab) -> Result<Vec<Figure>> {
    let Some(commands) = Commands::new(lab)? else { return Ok(Vec::new()) };
    commands.generate(ImbalancedProfile { ranks: 1_000, threads: 1, paths: 5_000 })?;
    let costs = commands.run(5, ("scorep-report", IMBALANCE))?;
    let title = "the terminal report of 1,000 locations and 5,000 call paths";
    Ok(vec![commands.figure(title.into(), "s", 1.0, costs.iter().map(|it| it.seconds))])
}

/// Many locations.
pub fn readers(lab: &Lab) -> Result<Vec<Figure>> {
    let Some(commands) = Commands::new(lab)? else { return Ok(Vec::new()) };
    let mut figures = Vec::new();
    for (ranks, threads) in JOBS {
        commands.generate(ImbalancedProfile { ranks, threads, paths: PATHS })?;
        for reader in READERS {
            let costs = commands.run(3, reader)?;
            let title = format!("{} on {ranks} x {threads} threads, {PATHS} call paths", reader.0);
            figures.push(commands.figure(title, "s", SECONDS, costs.iter().map(|it| it.seconds)));
            figures.push(commands.memory(&costs));
        }
    }
    Ok(figures)
}

pub fn other_commands(lab: &Lab) -> Result<Vec<Figure>> {
    let Some(commands) = Commands::new(lab)? else { return Ok(Vec::new()) };
    let run_all = |ranks| {
        commands.generate(ImbalancedProfile { ranks, threads: 1, paths: PATHS })?;
        OTHERS.into_iter().map(|other| commands.run_once(other)).collect::<Result<Vec<_>>>()
    };
    let costs = run_all(10_000)?.into_iter().zip(run_all(100_000)?);
    let mut figures = Vec::new();
    for ((line, _), (small, large)) in OTHERS.into_iter().zip(costs) {
        let title = format!(
            "{line} on 100,000 ranks ({:.2} s) over 10,000 ({:.2} s)",
            large.seconds, small.seconds
        );
        figures.push(commands.figure(title, "x", GROWTH, [large.seconds / small.seconds]));
        figures.push(commands.memory(&[large]));
    }
    Ok(figures)
}

struct Commands<'a> {
    installation: Installation,
    directory: &'a Path,
}

impl<'a> Commands<'a> {
    /// For one compiler only, since it makes no difference to a profile.
    fn new(lab: &'a Lab) -> Result<Option<Self>> {
        let installation = (lab.compiler.c == "gcc").then(Installation::optimised).transpose()?;
        Ok(installation.map(|installation| Self { installation, directory: &lab.directory }))
    }

    fn generate(&self, profile: ImbalancedProfile) -> Result<()> {
        profile.write(&self.directory.join(PROFILE))
    }

    fn run(&self, rounds: usize, command: (&str, &str)) -> Result<Vec<Cost>> {
        (0..rounds).map(|_| self.run_once(command)).collect()
    }

    fn run_once(&self, (line, expected): (&str, &str)) -> Result<Cost> {
        let words: Vec<_> = line.split(' ').chain([PROFILE]).collect();
        let program = self.installation.path(words[0]);
        let (cost, text) = Cost::of(&program, &words[1..], self.directory)?;
        ensure!(text.contains(expected), "`{line}` does not print '{expected}':\n{text:.2000}");
        // Gigabytes that wait to be written would slow the next command down.
        _ = fs::remove_file(self.directory.join("output.cubex"));
        Ok(cost)
    }

    fn memory(&self, costs: &[Cost]) -> Figure {
        let values = costs.iter().map(|it| it.megabytes);
        self.figure("its peak resident memory".into(), "MB", MEGABYTES, values)
    }

    fn figure(
        &self,
        title: String,
        unit: &'static str,
        target: f64,
        values: impl IntoIterator<Item = f64>,
    ) -> Figure {
        let tool = Tool::Ours(self.installation.path("scorep"));
        let series = vec![Series { tool, values: values.into_iter().collect() }];
        Figure { title: title.leak(), unit, comparison: Comparison::None, target, series }
    }
}

impl Drop for Commands<'_> {
    fn drop(&mut self) {
        _ = fs::remove_file(self.directory.join(PROFILE));
    }
}
