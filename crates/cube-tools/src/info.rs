//! `cube_info`: the call tree of one or more profiles, with any number of metrics beside it.

use std::io::Write;
use std::path::PathBuf;
use std::str::FromStr;

use scorep_analysis::matching::Union;
use scorep_analysis::values::{Fold, Scope, Totals};
use scorep_analysis::{CallTree, node_name};
use scorep_filter::printable;

use crate::error::quoted;
use crate::input::is_integer;
use crate::{Console, Error, Input, Tool};

/// Prints the call tree of one or more profiles, with metrics beside it.
#[derive(clap::Args)]
struct Flags {
    /// Show the inclusive time
    #[arg(short, long)]
    time: bool,
    /// Show the exclusive visits
    #[arg(short, long)]
    visits: bool,
    /// Show how many threads came to each call path
    #[arg(short = 'w', long)]
    visitors: bool,
    /// Show a metric: NAME[:incl|excl[:PROCESS[.THREAD]]]
    #[arg(short, long, value_name = "METRIC")]
    metric: Vec<Column>,
    /// List the metrics
    #[arg(short, long)]
    list: bool,
    /// Show the number of nodes and processes, and the run time
    #[arg(short, long)]
    basics: bool,
    /// Join the call paths whose value is at most LIMIT
    #[arg(short, long, value_name = "METRIC,LIMIT")]
    absolute: Vec<Limit>,
    /// The same, for LIMIT times the root's value
    #[arg(short, long, value_name = "METRIC,LIMIT")]
    relative: Vec<Limit>,
    /// Join each node's smallest callees, up to LIMIT times the value of all
    #[arg(short = 'x', value_name = "METRIC,LIMIT")]
    smallest: Vec<Limit>,
    /// .cubex files or experiment directories; each gets its own columns
    #[arg(value_name = "PROFILE", required = true)]
    profiles: Vec<PathBuf>,
}

pub struct Arguments {
    flags: Flags,
    /// In the order of the command line.
    columns: Vec<Column>,
}

impl clap::CommandFactory for Arguments {
    fn command() -> clap::Command {
        <Flags as clap::Args>::augment_args(clap::Command::new("cube_info"))
    }

    fn command_for_update() -> clap::Command {
        Self::command()
    }
}

impl clap::FromArgMatches for Arguments {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let flags = Flags::from_arg_matches(matches)?;
        let places = matches.indices_of("metric").into_iter().flatten();
        let mut columns: Vec<_> = places.map(Some).zip(flags.metric.iter().cloned()).collect();
        let shortcuts = [
            (flags.time, "time", Column::new("time", Scope::Inclusive)),
            (flags.visits, "visits", Column::new("visits", Scope::Exclusive)),
            (
                flags.visitors,
                "visitors",
                Column { counts_visitors: true, ..Column::new("visits", Scope::Exclusive) },
            ),
        ];
        for (_, id, column) in shortcuts.into_iter().filter(|(is_given, ..)| *is_given) {
            columns.push((matches.index_of(id), column));
        }
        columns.sort_by_key(|(place, _)| *place);
        Ok(Self { flags, columns: columns.into_iter().map(|(_, column)| column).collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl clap::Parser for Arguments {}

#[derive(Clone)]
struct Column {
    metric: String,
    scope: Scope,
    process: Option<i64>,
    thread: Option<i64>,
    counts_visitors: bool,
}

impl FromStr for Column {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A metric's own name may have `::` in it.
        let scopes = [(":incl", Scope::Inclusive), (":excl", Scope::Exclusive)];
        let split =
            scopes.into_iter().find_map(|(word, scope)| Some((text.split_once(word)?, scope)));
        let ((name, place), scope) = split.unwrap_or(((text, ""), Scope::Inclusive));
        let mut ranks = place.strip_prefix(':').unwrap_or(place).splitn(2, '.');
        let mut rank = || {
            let rank = ranks.next().filter(|it| !it.is_empty()).map(str::parse).transpose();
            rank.map_err(|_| "give a metric such as time, time:excl or time:incl:2.0")
        };
        Ok(Self { process: rank()?, thread: rank()?, ..Self::new(name, scope) })
    }
}

#[derive(Clone)]
struct Limit(Column, f64);

impl FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let form = "give a metric and a number, such as time,0.01";
        let (metric, limit) = text.rsplit_once(',').ok_or(form)?;
        Ok(Self(metric.parse()?, limit.parse().map_err(|_| form)?))
    }
}

/// One column of one profile, by node of the union.
struct Filled {
    caption: String,
    values: Vec<f64>,
    /// What a node adds to the line that joins it with its siblings.
    joined: Vec<f64>,
    fold: Fold,
    decimals: usize,
}

impl Filled {
    /// Decimals give way once there are eight digits.
    fn text(&self, value: f64) -> String {
        let room = 8_usize.saturating_sub(format!("{:.0}", value.abs().trunc()).len());
        if value.is_nan() { "N/A".into() } else { format!("{value:.*}", self.decimals.min(room)) }
    }
}

impl Column {
    fn new(metric: &str, scope: Scope) -> Self {
        Self { metric: metric.into(), scope, process: None, thread: None, counts_visitors: false }
    }

    fn fill_all(&self, inputs: &[Input], union: &Union) -> Result<Vec<Filled>, Error> {
        let fill = |(which, input)| {
            let mut filled = self.fill(input, &union.nodes_of(which))?;
            if inputs.len() > 1 {
                filled.caption += &format!(" [{}]", which + 1);
            }
            Ok(filled)
        };
        inputs.iter().enumerate().map(fill).collect()
    }

    fn fill(&self, input: &Input, nodes: &[Option<usize>]) -> Result<Filled, Error> {
        let at = input.metric(&self.metric)?;
        let metric = &input.definitions().metrics[at];
        let (caption, totals, fold) = if self.counts_visitors {
            ("Visitors".into(), visitors(input, at)?, Fold::Sum)
        } else {
            let totals = Totals::over(&input.profile, &input.tree, at, &self.locations(input)?);
            let totals = totals.map_err(|cause| input.unreadable(cause))?;
            (self.caption(&metric.display_name), totals, Fold::of(&metric.value_type))
        };
        let place =
            |scope| nodes.iter().map(|it| it.map_or(0.0, |it| totals.get(it, scope))).collect();
        let decimals = if is_integer(metric) { 0 } else { 4 };
        Ok(Filled {
            caption,
            values: place(self.scope),
            joined: place(Scope::Inclusive),
            fold,
            decimals,
        })
    }

    fn caption(&self, name: &str) -> String {
        let ranks: Vec<_> = self.process.iter().chain(&self.thread).map(i64::to_string).collect();
        let scope = if self.scope == Scope::Exclusive { "E" } else { "" };
        match format!("{scope},{}", ranks.join(".")).trim_matches(',') {
            "" => printable(name),
            details => format!("{} ({details})", printable(name)),
        }
    }

    fn locations(&self, input: &Input) -> Result<Vec<usize>, Error> {
        let all = input.definitions();
        let is_chosen = |&at: &usize| {
            let location = &all.locations[at];
            self.process.is_none_or(|rank| all.location_groups[location.group].rank == rank)
                && self.thread.is_none_or(|rank| location.rank == rank)
        };
        let locations: Vec<_> = (0..all.locations.len()).filter(is_chosen).collect();
        if locations.is_empty() {
            let what = format!(
                "{} has no location for {}",
                quoted(&input.path),
                self.caption(&self.metric)
            );
            return Err(Error::refused(
                what,
                "cube_dump -w lists the ranks of processes and threads",
            ));
        }
        Ok(locations)
    }
}

fn visitors(input: &Input, visits: usize) -> Result<Totals, Error> {
    let (mut values, mut row, mut counts) = (input.values::<f64>(visits)?, Vec::new(), Vec::new());
    for node in input.tree.nodes() {
        values.read(node, Scope::Exclusive, &mut row).map_err(|cause| input.unreadable(cause))?;
        counts.push(row.iter().filter(|&&visits| visits > 0.0).count() as f64);
    }
    // The visitors of several call paths do not add up.
    Ok(Totals { inclusive: vec![f64::NAN; counts.len()], exclusive: counts })
}

impl Tool for Arguments {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        let inputs = self.flags.profiles.iter().map(|path| Input::open_with_notes(path, console));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        for input in &inputs {
            if self.flags.basics {
                print_basics(input, console.out)?;
            }
            for metric in
                input.definitions().metrics.iter().filter(|it| self.flags.list && !it.ghost)
            {
                writeln!(console.out, "{}", printable(&metric.unique_name))?;
            }
        }
        match self.flags.basics || self.flags.list {
            true => Ok(()),
            false => self.print_tree(&inputs, console.out),
        }
    }
}

impl Arguments {
    fn print_tree(&self, inputs: &[Input], out: &mut dyn Write) -> Result<(), Error> {
        let union = Union::new(&inputs.iter().map(Input::definitions).collect::<Vec<_>>());
        let (all, tree) = (&union.definitions, CallTree::new(&union.definitions));
        let mut columns = Vec::new();
        for column in &self.columns {
            columns.extend(column.fill_all(inputs, &union)?);
        }
        let is_cut = self.cuts(inputs, &union, &tree)?;
        let mut descendants = vec![0; tree.nodes().len()];
        for (node, parent) in tree.nodes().rev().filter_map(|it| Some((it, tree.parent(it)?))) {
            descendants[parent] += descendants[node] + 1;
        }

        let mut line = |cell: &dyn Fn(&Filled) -> String, text: String| {
            let cells: String = columns.iter().map(|it| format!("| {:>15} ", cell(it))).collect();
            writeln!(out, "{cells}{}{text}", if columns.is_empty() { "" } else { "| " })
        };
        line(&|column| column.caption.clone(), "Diff-Calltree".into())?;
        let mut pending: Vec<_> = tree.roots().iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            let (name, indent) = (printable(node_name(all, node)), " | ".repeat(tree.depth(node)));
            line(&|it| it.text(it.values[node]), format!("{indent} * {name}"))?;
            let (cut, kept): (Vec<usize>, Vec<_>) =
                tree.children(node).iter().partition(|&&it| is_cut[it]);
            if !cut.is_empty() {
                let (siblings, below) =
                    (cut.len(), cut.iter().map(|&it| descendants[it]).sum::<usize>());
                let sum =
                    |column: &Filled| column.fold.all(cut.iter().map(|&it| column.joined[it]));
                let text =
                    format!("Aggregated {siblings} siblings (+{below} children) within {name}");
                line(&|it| it.text(sum(it)), format!("{indent} |  * ***** {text}"))?;
            }
            pending.extend(kept.iter().rev());
        }
        Ok(())
    }

    /// By node, whether a limit joins it with its siblings. Of several profiles, the one with the
    /// largest value decides.
    fn cuts(&self, inputs: &[Input], union: &Union, tree: &CallTree) -> Result<Vec<bool>, Error> {
        let magnitudes = |column: &Column| {
            let filled = column.fill_all(inputs, union)?;
            let largest =
                |node: usize| filled.iter().map(|it| it.values[node].abs()).fold(0.0, f64::max);
            Ok::<Vec<_>, Error>(tree.nodes().map(largest).collect())
        };
        let mut is_cut = vec![false; tree.nodes().len()];
        for (limits, is_relative) in [(&self.flags.absolute, false), (&self.flags.relative, true)] {
            for Limit(column, limit) in limits {
                let values = magnitudes(column)?;
                let total = tree.roots().iter().map(|&root| values[root]).sum();
                let limit = limit * if is_relative { total } else { 1.0 };
                is_cut.iter_mut().zip(values).for_each(|(is_cut, value)| *is_cut |= value <= limit);
            }
        }
        for Limit(column, limit) in &self.flags.smallest {
            let values = magnitudes(column)?;
            for mut callees in tree.nodes().map(|node| tree.children(node).to_vec()) {
                callees.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
                let mut allowance = limit * callees.iter().map(|&it| values[it]).sum::<f64>();
                for callee in callees {
                    allowance -= values[callee];
                    is_cut[callee] |= allowance >= 0.0;
                }
            }
        }
        Ok(is_cut)
    }
}

fn print_basics(input: &Input, out: &mut dyn Write) -> Result<(), Error> {
    let all = input.definitions();
    let mut counts = vec![0_usize; all.system_nodes.len()];
    let processes = all.location_groups.iter().filter(|it| matches!(&*it.kind, "process" | ""));
    processes.for_each(|process| counts[process.system_node] += 1);
    let mut time = input.values::<f64>(input.metric("time")?)?;
    let (mut sums, mut row) = (vec![0.0; all.locations.len()], Vec::new());
    for &root in input.tree.roots() {
        time.read(root, Scope::Inclusive, &mut row).map_err(|cause| input.unreadable(cause))?;
        Fold::Sum.rows(&mut sums, &row);
    }
    writeln!(out, "Number of nodes    : {}", counts.iter().filter(|&&count| count > 0).count())?;
    writeln!(out, "Processes per node : {}", counts.iter().max().unwrap_or(&0))?;
    writeln!(out, "Number of processes: {}", counts.iter().sum::<usize>())?;
    Ok(writeln!(out, "Wallclock time     : {}", crate::text::general(Fold::Maximum.all(sums), 6))?)
}
