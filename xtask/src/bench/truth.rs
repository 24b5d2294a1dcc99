//! Sets the shares of the top functions against those that `perf record` finds in the plain build.
//!
//! On both sides, time belongs to the innermost function that the profile has and did not
//! throttle. So libraries, the kernel and throttled functions count for their callers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask::process;

use super::lab::{Program, Series};
use super::report::{Comparison, Figure};

const TOP: usize = 10;
const ROUNDS: usize = 3;

/// Time by linker name, in any unit.
type Times = BTreeMap<String, f64>;

pub fn measure(name: &str, plain: &Program, ours: &Program, scratch: &Path) -> Result<Figure> {
    let (mut values, mut rows) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let results = ours.run_and_keep()?;
        let profiled = profiled_times(&cubex::Profile::open(&results.join("profile.cubex"))?)?;
        fs::remove_dir_all(results)?;
        let sampled = sampled_times(&stacks(plain, &scratch.join("perf.data"))?, &profiled);
        ensure!(!sampled.is_empty(), "perf found no function of the profile in the plain build");
        rows = top_shares(&sampled, &profiled);
        values.push(rows.iter().map(|(_, perf, ours)| (perf - ours).abs()).fold(0.0, f64::max));
    }
    println!("\n{name}: shares in the last round, in percent\n   perf   ours");
    rows.iter().for_each(|(function, perf, ours)| println!("  {perf:5.1}  {ours:5.1}  {function}"));
    Ok(Figure {
        title: format!("{name}, the largest gap to perf among the top ten shares").leak(),
        unit: "points",
        comparison: Comparison::None,
        target: 3.0,
        series: vec![Series { tool: ours.tool.clone(), values }],
    })
}

/// The compiler's clones, such as `solve.part.0`, stand for their function.
fn without_suffix(symbol: &str) -> &str {
    symbol.split('.').next().unwrap_or(symbol)
}

/// These calls mostly sleep, and `perf` sees only CPU time.
fn is_left_out(symbol: &str) -> bool {
    ["MPI_Init", "MPI_Init_thread", "MPI_Finalize"].contains(&symbol.trim_start_matches('P'))
}

/// Of the first location.
fn profiled_times(profile: &cubex::Profile) -> Result<Times> {
    let cubex::Definitions { call_nodes, regions, .. } = profile.definitions();
    let time = profile.definitions().find_metric("time").context("the profile has no time")?;
    let (mut rows, mut row) = (profile.rows(time)?, Vec::<f64>::new());
    let owner = |node: Option<usize>| {
        let upwards = std::iter::successors(node, |&node| call_nodes[node].parent);
        let is_own = |it: &&cubex::Region| it.paradigm == "compiler" && !it.is_throttled();
        let mut regions = upwards.map(|node| &regions[call_nodes[node].region]);
        regions.find(|it| is_own(it) || is_left_out(&it.name)).filter(is_own)
    };
    let mut times = Times::new();
    for (node, call) in call_nodes.iter().enumerate() {
        rows.read(node, &mut row)?;
        // Stored times include the callees'.
        for (region, seconds) in [(owner(Some(node)), row[0]), (owner(call.parent), -row[0])] {
            if let Some(region) = region {
                *times.entry(without_suffix(&region.mangled_name).into()).or_default() += seconds;
            }
        }
    }
    Ok(times)
}

/// A paragraph for each sample, with an address and a symbol in each line, innermost first.
fn stacks(plain: &Program, data: &Path) -> Result<String> {
    let file = data.to_str().context("the checkout's path is not UTF-8")?;
    let record =
        "perf record --event cpu-clock --freq 997 --call-graph dwarf --no-buildid-cache -o";
    plain.run(&record.split(' ').chain([file]).collect::<Vec<_>>())?;
    let script = ["script", "--fields=ip,sym", "--no-demangle", "--no-inline", "--input", file];
    process::read(process::isolated("perf").args(script))
}

fn sampled_times(stacks: &str, profiled: &Times) -> Times {
    let mut times = Times::new();
    for stack in stacks.split("\n\n") {
        let symbols = stack.lines().filter_map(|line| line.split_whitespace().nth(1));
        let owner =
            symbols.map(without_suffix).find(|it| profiled.contains_key(*it) || is_left_out(it));
        if let Some(owner) = owner.filter(|it| !is_left_out(it)) {
            *times.entry(owner.into()).or_default() += 1.0;
        }
    }
    times
}

/// The functions with the largest share on either side, and both their shares in percent.
fn top_shares(sampled: &Times, profiled: &Times) -> Vec<(String, f64, f64)> {
    let share = |times: &Times, name: &str| {
        100.0 * times.get(name).unwrap_or(&0.0) / times.values().sum::<f64>()
    };
    let row = |name: &String| (name.clone(), share(sampled, name), share(profiled, name));
    let mut rows: Vec<_> = profiled.keys().map(row).collect();
    rows.sort_by(|a, b| b.1.max(b.2).total_cmp(&a.1.max(a.2)));
    rows.truncate(TOP);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_counts_for_the_innermost_function_that_the_profile_has() {
        let profiled = Times::from([("main".into(), 1.0), ("solve".into(), 3.0)]);
        let stacks = "\n\t1 cbrt\n\t2 solve.part.0\n\t3 main\n\n\t4 tiny\n\t3 main\n\n\
                      \t5 poll\n\t6 PMPI_Init\n\t3 main\n\n\t7 _start\n";
        assert_eq!(
            top_shares(&sampled_times(stacks, &profiled), &profiled),
            [("solve".into(), 50.0, 75.0), ("main".into(), 50.0, 25.0)]
        );
    }
}
