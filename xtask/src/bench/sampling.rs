//! What sampling costs, how well it shares out time, and how many stacks it gets to the end of.

use std::path::Path;

use anyhow::{Context, Result};
use xtask::process;

use super::lab::{Lab, Program, Series, Tool, interleave};
use super::report::{Comparison, Figure};

const ONE_KILOHERTZ: [(&str, &str); 2] =
    [("SCOREP_ENABLE_UNWINDING", "true"), ("SCOREP_SAMPLING_EVENTS", "timer@1000")];

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    Ok(vec![overhead(lab)?, shares(lab)?, broken_stacks(lab)?])
}

/// The plain build, ours without probes, and `perf` if it is there.
fn build(lab: &Lab, source: &str, flags: &[&str]) -> Result<Vec<Program>> {
    let ours = lab.tools.iter().filter(|tool| matches!(tool, Tool::Plain | Tool::Ours(_))).cloned();
    let tools: Vec<_> = ours.chain(which::which("perf").ok().map(|_| Tool::Perf)).collect();
    let mut programs = lab.build_without_probes(&tools, source, flags)?;
    for program in &mut programs {
        program.settings.extend(ONE_KILOHERTZ.map(|(name, value)| (name, value.into())));
    }
    Ok(programs)
}

fn overhead(lab: &Lab) -> Result<Figure> {
    let mut programs = build(lab, "deep.c", &[])?;
    programs.iter_mut().for_each(|program| program.arguments = vec!["1000".into()]);
    let series = interleave(7, &programs, |program| Ok(program.run(&[])?.seconds))?;
    let title = "run time with 1,000 samples a second, of stacks 30 deep";
    Ok(Figure { title, unit: "s", comparison: Comparison::Percent, target: 1.5, series })
}

fn shares(lab: &Lab) -> Result<Figure> {
    let series = interleave(5, &build(lab, "shares.c", &[])?[1..2], |program| {
        let (run, results) = program.run_and_tell_results()?;
        let (profile, mut rows) = (Totals::read(&results)?, Vec::new());
        for (name, truth) in run.stdout.lines().filter_map(|line| line.split_once(' ')) {
            rows.push((truth.parse::<f64>()?, profile.sum("time", |path| path == ["main", name])?));
        }
        let (whole, seen) = rows.iter().fold((0.0, 0.0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
        Ok(rows.iter().map(|row| (row.0 / whole - row.1 / seen).abs() * 100.0).fold(0.0, f64::max))
    })?;
    let title = "the largest error in the shares of three functions, from 2,000 samples";
    Ok(Figure { title, unit: "points", comparison: Comparison::None, target: 3.0, series })
}

fn broken_stacks(lab: &Lab) -> Result<Figure> {
    let mut ours = build(lab, "call_heavy.cpp", &["-O3", "-g"])?.swap_remove(1);
    ours.arguments = vec!["200".into()];
    let results = match (&ours.tool, lab.outside_command.is_empty()) {
        (Tool::Ours(scorep), false) => {
            let results = lab.directory.join("outside");
            let mut command = process::isolated(scorep.with_file_name("scorep-run"));
            command.envs(ONE_KILOHERTZ).arg("--output").arg(&results);
            process::read(command.args(&lab.outside_command)).map(|_| results)?
        }
        _ => ours.run_and_keep()?,
    };
    let profile = Totals::read(&results)?;
    let reaching = profile.sum("hits", |path| path.first() == Some(&"main"))?;
    let values = vec![100.0 * (1.0 - reaching / profile.sum("hits", |_| true)?)];
    let (title, series) =
        ("stacks that do not reach main", vec![Series { tool: ours.tool, values }]);
    Ok(Figure { title, unit: "%", comparison: Comparison::None, target: 1.0, series })
}

struct Totals(cubex::Profile);

impl Totals {
    fn read(results: &Path) -> Result<Self> {
        Ok(Self(cubex::Profile::open(&results.join("profile.cubex"))?))
    }

    /// Over all threads, and the call paths that `is_wanted` picks by their names below the root.
    fn sum(&self, metric: &str, is_wanted: impl Fn(&[&str]) -> bool) -> Result<f64> {
        let cubex::Definitions { call_nodes, regions, .. } = self.0.definitions();
        let metric = self.0.definitions().find_metric(metric).context("the run took no samples")?;
        let (mut rows, mut row, mut sum) = (self.0.rows(metric)?, Vec::<f64>::new(), 0.0);
        for node in 0..call_nodes.len() {
            let upwards = std::iter::successors(Some(node), |&node| call_nodes[node].parent);
            let mut path: Vec<_> =
                upwards.map(|it| &*regions[call_nodes[it].region].name).collect();
            path.reverse();
            if is_wanted(&path[1..]) {
                rows.read(node, &mut row)?;
                sum += row.iter().sum::<f64>();
            }
        }
        Ok(sum)
    }
}
