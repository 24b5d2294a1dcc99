//! `cube_stat`: a flat profile, or the values around some routines.

mod spread;

use std::io::Write;
use std::path::PathBuf;

use cubex::Metric;
use scorep_analysis::node_name;
use scorep_analysis::values::{Fold, Scope, Totals};
use scorep_filter::printable;

use crate::error::quoted;
use crate::metrics::is_integer;
use crate::text::{column_width, csv_field, csv_quoted, general, general_with_zeros};
use crate::{Console, Error, Input, Tool};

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
        let (mut columns, times) = (Vec::new(), input.totals(time)?);
        for (caption, (at, scope)) in captions.into_iter().zip(standard).chain(extra) {
            let totals = if at == time { times.clone() } else { input.totals(at)? };
            let metric = &all.metrics[at];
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
