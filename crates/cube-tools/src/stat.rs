//! `cube_stat`: a flat profile, or the values around some routines.

use std::io::Write;
use std::path::PathBuf;

use cubex::Metric;
use scorep_analysis::node_name;
use scorep_analysis::values::{Fold, Scope, Totals};
use scorep_filter::printable;

use crate::error::quoted;
use crate::input::is_integer;
use crate::text::{column_width, csv_field, csv_quoted, general, general_with_zeros};
use crate::{Console, Error, Input, Tool};

/// Each with its width in a table, and whether it is whole for a metric that counts.
const STATISTICS: [(&str, usize, bool); 8] = [
    ("Sum", 15, true),
    ("Mean", 13, false),
    ("Variance", 14, false),
    ("Minimum", 13, true),
    ("Quartile 25", 15, false),
    ("Median", 13, false),
    ("Quartile 75", 15, false),
    ("Maximum", 13, true),
];

/// Prints the regions that took longest, or the values of some routines and what they call.
#[derive(clap::Parser)]
#[command(name = "cube_stat")]
pub struct Arguments {
    /// The metrics to show (default: time)
    #[arg(short, value_name = "LIST", value_delimiter = ',')]
    metrics: Vec<String>,
    /// The routines to show (default: the root)
    #[arg(short, value_name = "LIST")]
    routines: Vec<String>,
    /// Print a table instead of CSV
    #[arg(short)]
    pretty: bool,
    /// Show how the values are spread over the threads
    #[arg(short = '%')]
    spread: bool,
    /// Show the N regions with the most exclusive time; `inf` for all
    #[arg(short, value_name = "N", conflicts_with_all = ["routines", "spread"], value_parser = parse_count)]
    top: Option<usize>,
    /// A .cubex file, or the experiment directory that holds profile.cubex
    profile: PathBuf,
}

fn parse_count(text: &str) -> Result<usize, &'static str> {
    match text {
        "inf" | "infinite" | "unlimited" => Ok(usize::MAX),
        _ => text.parse().map_err(|_| "give a whole number, or inf"),
    }
}

impl Tool for Arguments {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        let input = Input::open_with_notes(&self.profile, console)?;
        let metrics = self.metrics.iter().map(|name| input.metric(name));
        let mut metrics = metrics.collect::<Result<Vec<_>, _>>()?;
        if let Some(count) = self.top {
            return self.print_top(&input, &metrics, count, console.out);
        }
        if metrics.is_empty() {
            let all = input.definitions();
            let first = all.metrics.first().filter(|_| all.find_metric("time").is_none());
            metrics.push(input.metric(first.map_or("time", |metric| &metric.unique_name))?);
        }
        let nodes = self.nodes(&input)?;
        match self.spread {
            true => self.print_spread(&input, &metrics, &nodes, console.out),
            false => self.print_routines(&input, &metrics, &nodes, console.out),
        }
    }
}

impl Arguments {
    /// Every call path that ends in one of the routines.
    fn nodes(&self, input: &Input) -> Result<Vec<usize>, Error> {
        let named = |name: &str| -> Vec<_> {
            input.tree.nodes().filter(|&it| node_name(input.definitions(), it) == name).collect()
        };
        let mut nodes = if self.routines.is_empty() { input.tree.roots().to_vec() } else { vec![] };
        for list in &self.routines {
            // The name of a C++ function may have commas of its own.
            let names =
                if named(list).is_empty() { list.split(',').collect() } else { vec![&**list] };
            for name in names {
                let found = named(name);
                if found.is_empty() {
                    let what = format!("{} has no routine '{name}'", quoted(&input.path));
                    return Err(Error::refused(what, "cube_stat -t inf lists all"));
                }
                nodes.extend(found);
            }
        }
        Ok(nodes)
    }

    /// One column after the first.
    fn cell(&self, metric: &Metric, value: f64, width: usize) -> String {
        match (self.pretty, is_integer(metric)) {
            (true, whole) => right(&format!("{value:.*}", if whole { 0 } else { 6 }), width),
            (false, true) => format!(",{value:.0}"),
            (false, false) if self.top.is_some() => format!(",{}", general_with_zeros(value)),
            (false, false) => format!(",{}", general(value, 6)),
        }
    }

    fn caption(&self, text: &str, width: usize) -> String {
        if self.pretty { right(&printable(text), width) } else { format!(",{}", csv_field(text)) }
    }

    /// The first column.
    fn label(&self, text: &str, is_indented: bool, width: usize) -> String {
        let indent = if is_indented { "  " } else { "" };
        match self.pretty {
            true => format!("{:1$}", format!("{indent}{}", printable(text)), column_width(width)),
            false => csv_field(text).into(),
        }
    }

    fn print_top(
        &self,
        input: &Input,
        extra: &[usize],
        count: usize,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let (all, tree) = (input.definitions(), &input.tree);
        let (visits, time) = (input.metric("visits")?, input.metric("time")?);
        let captions = match self.pretty {
            true => ["NumberOfCalls", "ExclusiveTime", "InclusiveTime"],
            false => ["Number of Calls", "Exclusive Time", "Inclusive Time"],
        };
        let standard =
            [(visits, Scope::Exclusive), (time, Scope::Exclusive), (time, Scope::Inclusive)];
        let extra = extra.iter().map(|&at| (&*all.metrics[at].unique_name, (at, Scope::Exclusive)));
        let is_outermost = tree.outermost(all);
        let mut columns = Vec::new();
        for (caption, (at, scope)) in captions.into_iter().zip(standard).chain(extra) {
            let (metric, totals) = (&all.metrics[at], input.totals(at)?);
            let mut values = vec![0.0; all.regions.len()];
            for node in tree.nodes().filter(|&it| scope == Scope::Exclusive || is_outermost[it]) {
                let value = &mut values[all.call_nodes[node].region];
                *value = Fold::of(&metric.value_type).pair(*value, totals.get(node, scope));
            }
            columns.push((caption, metric, values, (metric.unique_name.len() + 1).max(14)));
        }
        let has_values = |&region: &usize| columns.iter().any(|column| column.2[region] != 0.0);
        let mut regions: Vec<_> = (0..all.regions.len()).filter(has_values).collect();
        regions.sort_by(|&a, &b| columns[1].2[b].total_cmp(&columns[1].2[a]));
        regions.truncate(count);

        let names = regions.iter().map(|&region| all.regions[region].name.chars().count());
        let width = names.fold("cube::Region".len(), usize::max) + 1;
        let captions: String = columns.iter().map(|it| self.caption(it.0, it.3)).collect();
        writeln!(out, "{}{captions}", self.label("cube::Region", false, width))?;
        for region in regions {
            let name = &all.regions[region].name;
            let name = if self.pretty { self.label(name, false, width) } else { csv_quoted(name) };
            let cells: String =
                columns.iter().map(|it| self.cell(it.1, it.2[region], it.3)).collect();
            writeln!(out, "{name}{cells}")?;
        }
        Ok(())
    }

    fn print_routines(
        &self,
        input: &Input,
        metrics: &[usize],
        nodes: &[usize],
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let all = input.definitions();
        let mut columns: Vec<(&Metric, Totals, usize)> = Vec::new();
        for &at in metrics {
            let metric = &all.metrics[at];
            columns.push((metric, input.totals(at)?, (metric.unique_name.len() + 1).max(13)));
        }
        let width = name_width(input, nodes, "INCL()".len());
        let captions: String =
            columns.iter().map(|it| self.caption(&it.0.unique_name, it.2)).collect();
        writeln!(out, "{}{captions}", self.label("Routine", false, width))?;
        for &node in nodes {
            let name = node_name(all, node);
            let own = [
                (format!("INCL({name})"), node, Scope::Inclusive),
                (format!("EXCL({name})"), node, Scope::Exclusive),
            ];
            let callee = |&it: &usize| (node_name(all, it).to_owned(), it, Scope::Inclusive);
            let lines = own.into_iter().chain(input.tree.children(node).iter().map(callee));
            for (line, (label, node, scope)) in lines.enumerate() {
                let cells = columns.iter().map(|it| self.cell(it.0, it.1.get(node, scope), it.2));
                writeln!(
                    out,
                    "{}{}",
                    self.label(&label, line > 0, width),
                    String::from_iter(cells)
                )?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn print_spread(
        &self,
        input: &Input,
        metrics: &[usize],
        nodes: &[usize],
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let (all, tree) = (input.definitions(), &input.tree);
        let metric_names = metrics.iter().map(|&at| all.metrics[at].unique_name.len());
        let metric_width = metric_names.fold("cube::Metric".len(), usize::max) + 1;
        let width = name_width(input, nodes, 0) + "  INCL()".len();
        let start = |metric: &str, routine: &str, is_indented| {
            let separator = if self.pretty { "" } else { "," };
            self.label(metric, false, metric_width)
                + separator
                + &self.label(routine, is_indented, width)
        };
        let captions = STATISTICS.map(|(caption, width, _)| self.caption(caption, width)).concat();
        writeln!(
            out,
            "{}{}{captions}",
            start("cube::Metric", "Routine", false),
            self.caption("Count", 7)
        )?;
        let mut row = Vec::new();
        for &at in metrics {
            let (metric, mut values) = (&all.metrics[at], input.values::<f64>(at)?);
            for &top in nodes {
                let callees = tree.children(top);
                let own = (!callees.is_empty()).then_some((top, Scope::Exclusive));
                let callee_lines = callees.iter().map(|&callee| (callee, Scope::Inclusive));
                let lines = [(top, Scope::Inclusive)].into_iter().chain(own).chain(callee_lines);
                for (line, (node, scope)) in lines.enumerate() {
                    values.read(node, scope, &mut row).map_err(|it| input.unreadable(it))?;
                    let word = match scope {
                        Scope::Exclusive => "EXCL",
                        Scope::Inclusive if tree.children(node).is_empty() => "LEAF",
                        Scope::Inclusive => "INCL",
                    };
                    let routine = format!("{word}({})", node_name(all, node));
                    let start = start(&metric.unique_name, &routine, line > 0);
                    writeln!(out, "{start}{}", self.spread_cells(metric, &mut row))?;
                }
                if !callees.is_empty() {
                    writeln!(out)?;
                }
            }
        }
        Ok(())
    }

    fn spread_cells(&self, metric: &Metric, row: &mut [f64]) -> String {
        let mut cells = self.caption(&row.len().to_string(), 7);
        for (value, (_, width, is_whole)) in statistics(row).into_iter().zip(STATISTICS) {
            let text = value.map(|value| match self.pretty {
                _ if is_whole && is_integer(metric) => format!("{value:.0}"),
                true => format!("{value:.6}"),
                false => general_with_zeros(value),
            });
            cells += &self.caption(&text.unwrap_or_default(), width);
        }
        cells
    }
}

/// A value that fills its column still stays apart from its neighbour.
fn right(text: &str, width: usize) -> String {
    format!(" {text:>0$}", column_width(width) - 1)
}

/// Fits the nodes' names with `margin` more characters, and their callees' indented ones.
fn name_width(input: &Input, nodes: &[usize], margin: usize) -> usize {
    let length = |node| node_name(input.definitions(), node).chars().count();
    let callees =
        nodes.iter().flat_map(|&node| input.tree.children(node)).map(|&it| length(it) + 2);
    let own = nodes.iter().map(|&node| length(node) + margin + 2 * usize::from(margin > 0));
    own.chain(callees).fold("Routine".len(), usize::max) + 1
}

/// In the order of [`STATISTICS`]. As in Cube, quartiles need five values.
fn statistics(values: &mut [f64]) -> [Option<f64>; 8] {
    let Some(last) = values.len().checked_sub(1) else { return [None; 8] };
    values.sort_by(f64::total_cmp);
    let sum: f64 = values.iter().sum();
    let mean = sum / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let quantile = |share: f64| {
        let position = share * last as f64;
        let (below, above) = (values[position as usize], values[position.ceil() as usize]);
        Some(below + (above - below) * position.fract())
    };
    let quartile = |share| quantile(share).filter(|_| values.len() >= 5);
    let variance = (last > 0).then(|| squares / last as f64);
    [
        Some(sum),
        Some(mean),
        variance,
        quantile(0.0),
        quartile(0.25),
        quantile(0.5),
        quartile(0.75),
        quantile(1.0),
    ]
}
