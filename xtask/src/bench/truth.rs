//! Sets the shares of the top functions against those that `perf record` finds in the plain build.
//!
//! On both sides, time belongs to the innermost function that the profile has and did not
//! throttle. So libraries, the kernel and throttled functions count for their callers. A parallel
//! region that has a line in both builds counts as a function, since one `main` may hold all of them.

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
/// The region's name by the symbol of its outlined body.
type Bodies<'a> = BTreeMap<&'a str, String>;

pub fn measure(name: &str, plain: &Program, ours: &Program, scratch: &Path) -> Result<Figure> {
    let (mut values, mut rows) = (Vec::new(), Vec::new());
    let symbols = process::read(process::isolated("nm").arg("-l").arg(&plain.executable))?;
    let bodies = parallel_regions(&symbols);
    for _ in 0..ROUNDS {
        let results = ours.run_and_keep()?;
        let profiled =
            profiled_times(&cubex::Profile::open(&results.join("profile.cubex"))?, &bodies)?;
        fs::remove_dir_all(results)?;
        let sampled =
            sampled_times(&stacks(plain, &scratch.join("perf.data"))?, &bodies, &profiled);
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

/// Our name for the region of each body that GCC has outlined, from the lines of `nm -l`.
fn parallel_regions(symbols: &str) -> Bodies<'_> {
    let placed = symbols.lines().filter_map(|line| {
        let (symbol, place) = line.split_once('\t')?;
        Some((symbol.rsplit(' ').next()?, place.rsplit('/').next()?))
    });
    let bodies = placed.filter(|(symbol, _)| symbol.contains("._omp_fn."));
    bodies.map(|(symbol, place)| (symbol, format!("!$omp parallel @{place}"))).collect()
}

/// The name under which a region has a share of its own.
fn own_name<'a>(region: &'a cubex::Region, bodies: &Bodies) -> Option<&'a str> {
    if region.role == "parallel" {
        bodies.values().any(|name| *name == region.name).then_some(&region.name)
    } else {
        let is_own = region.paradigm == "compiler" && !region.is_throttled();
        is_own.then(|| without_suffix(&region.mangled_name))
    }
}

/// These calls mostly sleep, and `perf` sees only CPU time.
fn is_left_out(symbol: &str) -> bool {
    ["MPI_Init", "MPI_Init_thread", "MPI_Finalize"].contains(&symbol.trim_start_matches('P'))
}

/// Of the first location.
fn profiled_times(profile: &cubex::Profile, bodies: &Bodies) -> Result<Times> {
    let cubex::Definitions { call_nodes, regions, .. } = profile.definitions();
    let time = profile.definitions().find_metric("time").context("the profile has no time")?;
    let (mut rows, mut row) = (profile.rows(time)?, Vec::<f64>::new());
    let owner = |node: Option<usize>| {
        let upwards = std::iter::successors(node, |&node| call_nodes[node].parent);
        let mut regions = upwards.map(|node| &regions[call_nodes[node].region]);
        own_name(
            regions.find(|it| own_name(it, bodies).is_some() || is_left_out(&it.name))?,
            bodies,
        )
    };
    let mut times = Times::new();
    for (node, call) in call_nodes.iter().enumerate() {
        rows.read(node, &mut row)?;
        // Stored times include the callees'.
        for (name, seconds) in [(owner(Some(node)), row[0]), (owner(call.parent), -row[0])] {
            if let Some(name) = name {
                *times.entry(name.into()).or_default() += seconds;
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

fn sampled_times(stacks: &str, bodies: &Bodies, profiled: &Times) -> Times {
    let mut times = Times::new();
    for stack in stacks.split("\n\n") {
        let symbols = stack.lines().filter_map(|line| line.split_whitespace().nth(1));
        let mut names = symbols.map(|it| bodies.get(it).map_or(without_suffix(it), String::as_str));
        let owner = names.find(|it| profiled.contains_key(*it) || is_left_out(it));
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
            top_shares(&sampled_times(stacks, &BTreeMap::new(), &profiled), &profiled),
            [("solve".into(), 50.0, 75.0), ("main".into(), 50.0, 25.0)]
        );
    }

    #[test]
    fn an_outlined_body_counts_for_its_parallel_region() {
        let bodies = parallel_regions("10 t solve._omp_fn.0\t/src/a.c:7\n20 T main\t/src/a.c:9\n");
        let profiled = Times::from([("main".into(), 1.0), ("!$omp parallel @a.c:7".into(), 1.0)]);
        let stacks = "\t1 solve._omp_fn.0\n\t2 GOMP_parallel\n\t3 main\n";
        assert_eq!(
            sampled_times(stacks, &bodies, &profiled),
            Times::from([("!$omp parallel @a.c:7".into(), 1.0)])
        );
    }
}
