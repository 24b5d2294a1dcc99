//! `cube_info`: the call tree of one or more profiles, with any number of metrics beside it.

mod arguments;
mod column;

use std::io::Write;

use scorep_analysis::matching::Union;
use scorep_analysis::values::{Fold, Scope};
use scorep_analysis::{CallTree, node_name};
use scorep_filter::printable;

use crate::{Console, Error, Input, Tool};
pub use arguments::Arguments;
use arguments::Limit;
use column::{Column, Filled};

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
        for (node, parent) in tree.calls_upwards() {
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
