//! `cube_calltree`: the call tree, with one metric beside it.

use std::path::PathBuf;

use cubex::{Definitions, MetricKind};
use scorep_analysis::values::{Fold, Scope};
use scorep_analysis::{CallTree, RegionType, call_path, node_name, region_types};
use scorep_filter::printable;

use crate::text::{column_width, general};
use crate::{Console, Error, Input, Tool};

/// Prints the call tree, with one metric summed over all locations.
#[derive(clap::Parser)]
#[command(name = "cube_calltree")]
pub struct Arguments {
    /// Show this metric, such as time or visits
    #[arg(short)]
    metric: Option<String>,
    /// Include what a call path calls
    #[arg(short)]
    inclusive: bool,
    /// Add each value's share of the total
    #[arg(short)]
    percent: bool,
    /// Hide call paths whose inclusive share is smaller
    #[arg(short, value_name = "PERCENT", requires = "metric", value_parser = parse_percent)]
    threshold: Option<f64>,
    /// Add the whole call path
    #[arg(short)]
    call_paths: bool,
    /// With -c, mark each call path as USR, COM, MPI or OMP
    #[arg(short)]
    annotate: bool,
    /// The same as PROFILE
    #[arg(short, value_name = "PROFILE")]
    files: Vec<PathBuf>,
    /// A .cubex file, or the experiment directory that holds profile.cubex
    #[arg(value_name = "PROFILE", required_unless_present = "files")]
    profiles: Vec<PathBuf>,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.parse().ok().filter(|it| (0.0..=100.0).contains(it));
    percent.ok_or("give a number from 0 to 100")
}

impl Tool for Arguments {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        for path in self.files.iter().chain(&self.profiles) {
            let input = Input::open(path)?;
            _ = writeln!(console.err, "Reading {}... done.", path.display());
            input.notes().iter().for_each(|note| console.note(note));
            self.print(&input, console)?;
        }
        Ok(())
    }
}

impl Arguments {
    fn print(&self, input: &Input, console: &mut Console) -> Result<(), Error> {
        let (all, tree) = (input.definitions(), &input.tree);
        let lines = match &self.metric {
            Some(name) => self.values(input, input.metric(name)?)?,
            None => tree.nodes().map(|node| (node, String::new())).collect(),
        };
        let label = |node| match tree.depth(node) {
            0 => printable(node_name(all, node)),
            depth => "  | ".repeat(depth - 1) + "  + " + &printable(node_name(all, node)),
        };
        let longest = lines.iter().map(|&(node, _)| label(node).chars().count()).max();
        let width = column_width(longest.unwrap_or(0) + 4);
        let marks = self.annotate.then(|| annotations(all, tree));
        for (node, value) in lines {
            write!(console.out, "{value}{:width$}", label(node))?;
            if self.call_paths {
                if let Some(marks) = &marks {
                    write!(console.out, "{}:", marks[node].name())?;
                }
                write!(console.out, "{}", printable(&call_path(all, node)))?;
            }
            writeln!(console.out)?;
        }
        Ok(())
    }

    /// The nodes to show, each with its first column.
    fn values(&self, input: &Input, metric: usize) -> Result<Vec<(usize, String)>, Error> {
        let (tree, totals) = (&input.tree, input.totals(metric)?);
        let definition = &input.definitions().metrics[metric];
        let fold = Fold::of(&definition.value_type);
        let total = fold.all(tree.roots().iter().map(|&root| totals.inclusive[root]));
        // Magnitudes, because the values of a difference have either sign.
        let limit = self.threshold.unwrap_or(0.0) / 100.0 * total.abs();
        let is_shown = tree.above(|node| totals.inclusive[node].abs() >= limit);
        let scope = if self.inclusive { Scope::Inclusive } else { Scope::Exclusive };
        // As in Cube, whose numbers the checks of sites are written for.
        let adds_hidden = !self.inclusive && definition.kind == MetricKind::Exclusive;
        let column = |node| {
            let hidden = tree.children(node).iter().filter(|&&it| adds_hidden && !is_shown[it]);
            let hidden = fold.all(hidden.map(|&child| totals.inclusive[child]));
            let value = fold.pair(totals.get(node, scope), hidden);
            if !self.percent {
                return format!("{:16}", general(value, 6));
            }
            let percent = if total == 0.0 { 0.0 } else { value / total * 100.0 };
            let percent = general(percent, if percent < 10.0 { 4 } else { 5 });
            format!("{:32}", format!("{} ({percent}%)", general(value, 6)))
        };
        Ok(tree.nodes().filter(|&node| is_shown[node]).map(|node| (node, column(node))).collect())
    }
}

fn annotations(all: &Definitions, tree: &CallTree) -> Vec<RegionType> {
    let types = region_types(all);
    let own = |node: usize| {
        Some(types[all.call_nodes[node].region])
            .filter(|it| matches!(it, RegionType::Mpi | RegionType::Omp))
    };
    let leads_there = tree.above(|node| own(node).is_some());
    let plain = |node: usize| if leads_there[node] { RegionType::Com } else { RegionType::Usr };
    tree.nodes().map(|node| own(node).unwrap_or_else(|| plain(node))).collect()
}
