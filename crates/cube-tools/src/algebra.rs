//! `cube_diff`, `cube_merge` and `cube_mean`: one profile from several.

use std::path::{Path, PathBuf};

use cubex::{Attribute, Definitions, Metric, MetricKind, PARTIAL_ATTRIBUTE, ValueType};
use scorep_analysis::matching::Union;
use scorep_analysis::values::{Fold, Number, Scope, set_zeros};

use crate::error::quoted;
use crate::input::with_extension;
use crate::metrics::{is_integer, placed_among};
use crate::output::{Output, write_profile};
use crate::{Console, Error, Input, Tool};

#[derive(clap::Args)]
struct System {
    /// Add up all locations into one, if the profiles differ in their processes or threads
    #[arg(short = 'c')]
    collapses_if_unlike: bool,
    /// Always add up all locations into one
    #[arg(short = 'C')]
    collapses: bool,
}

/// Writes the difference of two profiles.
#[derive(clap::Parser)]
#[command(name = "cube_diff")]
pub struct Diff {
    /// The file to write; .cubex is added if it is missing
    #[arg(short, value_name = "NAME", default_value = "diff")]
    output: PathBuf,
    #[command(flatten)]
    system: System,
    /// The profile to subtract from
    minuend: PathBuf,
    /// The profile to subtract
    subtrahend: PathBuf,
}

/// Writes a profile with the metrics of all. Each comes from the last profile that has it.
#[derive(clap::Parser)]
#[command(name = "cube_merge")]
pub struct Merge {
    /// The file to write; .cubex is added if it is missing
    #[arg(short, value_name = "NAME", default_value = "merge")]
    output: PathBuf,
    #[command(flatten)]
    system: System,
    /// .cubex files or experiment directories
    #[arg(value_name = "PROFILE", required = true)]
    profiles: Vec<PathBuf>,
}

/// Writes the mean of several profiles.
#[derive(clap::Parser)]
#[command(name = "cube_mean")]
pub struct Mean {
    /// The file to write; .cubex is added if it is missing
    #[arg(short, value_name = "NAME", default_value = "mean")]
    output: PathBuf,
    #[command(flatten)]
    system: System,
    /// .cubex files or experiment directories
    #[arg(value_name = "PROFILE", required = true)]
    profiles: Vec<PathBuf>,
}

impl Tool for Diff {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        let profiles = [self.minuend.clone(), self.subtrahend.clone()];
        Operation::Diff.run(&profiles, &self.system, &self.output, console)
    }
}

impl Tool for Merge {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        Operation::Merge.run(&self.profiles, &self.system, &self.output, console)
    }
}

impl Tool for Mean {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        Operation::Mean.run(&self.profiles, &self.system, &self.output, console)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Diff,
    Merge,
    Mean,
}

/// An input that has some metric, and the metric's index there.
type Operand = (usize, usize);

impl Operation {
    fn run(
        self,
        paths: &[PathBuf],
        system: &System,
        name: &Path,
        console: &mut Console,
    ) -> Result<(), Error> {
        let mut inputs = Vec::new();
        for path in paths {
            inputs.push(Input::open_with_notes(path, console)?);
            console.progress(format_args!("Reading {} ... done.", path.display()));
        }
        console.progress(format_args!("++++++++++++ {self:?} operation begins {}", "+".repeat(26)));
        let mut union = Union::new(&inputs.iter().map(Input::definitions).collect::<Vec<_>>());
        if system.collapses || system.collapses_if_unlike && !union.has_common_system() {
            union.collapse_system();
        } else if !union.has_common_system() {
            console.note("a location that a profile lacks counts as zero there; -c adds all up");
        }
        let (metrics, operands) = self.metrics(&inputs, console);
        let mut definitions = Definitions { metrics: metrics.clone(), ..union.definitions.clone() };
        mark_if_partial(&mut definitions, &inputs);

        let work = Work { operation: self, inputs: &inputs, union: &union };
        write_profile(&with_extension(name), definitions, |output| {
            metrics.iter().zip(&operands).enumerate().try_for_each(|(at, (metric, operands))| {
                match metric.value_type {
                    ValueType::Uint64 => work.write::<u64>(output, at, metric, operands, |sum| sum),
                    ValueType::Int64 => work.write::<i64>(output, at, metric, operands, |sum| sum),
                    _ => {
                        let count = if self == Self::Mean { operands.len() as f64 } else { 1.0 };
                        work.write::<f64>(output, at, metric, operands, |sum| sum / count)
                    }
                }
            })
        })?;
        let pluses = "+".repeat(16);
        console
            .progress(format_args!("++++++++++++ {self:?} operation ends successfully {pluses}"));
        console.progress(format_args!("Writing {} done.", name.display()));
        Ok(())
    }

    fn metrics(self, inputs: &[Input], console: &mut Console) -> (Vec<Metric>, Vec<Vec<Operand>>) {
        let (mut metrics, mut operands) = (Vec::<Metric>::new(), Vec::<Vec<Operand>>::new());
        for (which, input) in inputs.iter().enumerate() {
            let (all, (readable, note)) = (input.definitions(), input.readable_metrics());
            note.iter().for_each(|note| console.note(note));
            for at in readable {
                let name = &all.metrics[at].unique_name;
                match metrics.iter().position(|it| it.unique_name == *name) {
                    Some(known) if self == Self::Merge => {
                        let parent = metrics[known].parent;
                        metrics[known] = Metric { parent, ..placed_among(&metrics, all, at) };
                        operands[known] = vec![(which, at)];
                    }
                    Some(known) => operands[known].push((which, at)),
                    None => {
                        metrics.push(placed_among(&metrics, all, at));
                        operands.push(vec![(which, at)]);
                    }
                }
            }
        }
        for (metric, operands) in metrics.iter_mut().zip(&operands) {
            let mut sources =
                operands.iter().map(|&(which, at)| &inputs[which].definitions().metrics[at]);
            if sources.clone().any(|source| source.kind != metric.kind) {
                metric.kind = MetricKind::Exclusive;
            }
            if is_integer(metric) && self != Self::Merge {
                let stays_whole = self == Self::Diff && sources.all(is_integer);
                metric.value_type = if stays_whole { ValueType::Int64 } else { ValueType::Double };
            }
        }
        (metrics, operands)
    }
}

fn mark_if_partial(all: &mut Definitions, inputs: &[Input]) {
    all.attributes.retain(|attribute| attribute.key != PARTIAL_ATTRIBUTE);
    let reason = inputs.iter().find_map(|input| {
        let reason = input.definitions().attribute(PARTIAL_ATTRIBUTE)?;
        Some(format!("it was made from {}, of which: {reason}", quoted(&input.path)))
    });
    all.attributes.extend(reason.map(|reason| Attribute::new(PARTIAL_ATTRIBUTE, reason)));
}

struct Work<'a> {
    operation: Operation,
    inputs: &'a [Input],
    union: &'a Union,
}

impl Work<'_> {
    fn write<T: Number>(
        &self,
        output: &mut Output,
        at: usize,
        metric: &Metric,
        operands: &[Operand],
        finish: impl Fn(T) -> T,
    ) -> Result<(), Error> {
        let all = &self.union.definitions;
        let (scope, fold) = (Scope::stored_by(metric.kind), Fold::of(&metric.value_type));
        let mut has_row = vec![false; all.call_nodes.len()];
        let mut readers = Vec::new();
        for &(which, source) in operands {
            let values = self.inputs[which].values::<T>(source)?;
            for (node, &common) in self.union.nodes[which].iter().enumerate() {
                has_row[common] |= values.may_have_own_values(node);
            }
            readers.push((which, values, self.union.nodes_of(which)));
        }
        let (mut own_row, mut placed) = (Vec::new(), Vec::new());
        output.write_metric(at, &has_row, |node, row: &mut Vec<T>| {
            set_zeros(row, all.locations.len());
            for (which, values, nodes) in &mut readers {
                let Some(own_node) = nodes[node] else { continue };
                let unreadable = |cause| self.inputs[*which].unreadable(cause);
                values.read(own_node, scope, &mut own_row).map_err(unreadable)?;
                set_zeros(&mut placed, row.len());
                for (&value, &location) in own_row.iter().zip(&self.union.locations[*which]) {
                    placed[location] = fold.pair(placed[location], value);
                }
                let subtracts = self.operation == Operation::Diff && *which > 0;
                for (sum, &value) in row.iter_mut().zip(&placed) {
                    *sum = if subtracts { sum.minus(value) } else { sum.plus(value) };
                }
            }
            row.iter_mut().for_each(|sum| *sum = finish(*sum));
            Ok(())
        })
    }
}
