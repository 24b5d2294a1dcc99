//! `cube_remap2`: writes a profile again, with the standard metric hierarchy.

mod specification;

use std::path::{Path, PathBuf};

use cubex::{Definitions, Metric, MetricKind, ValueType};
use scorep_analysis::hierarchy::{Hierarchy, Origin, Remapped, SPLIT_COUNTS};
use scorep_analysis::values::{Fold, Number, Subtrees};

use crate::input::with_extension;
use crate::metrics::{placed_among, stored_like, widened};
use crate::output::{Output, write_profile};
use crate::{Console, Error, Input, Tool};

/// Sorts a profile's time and bytes into the standard metric hierarchy.
#[derive(clap::Parser)]
#[command(name = "cube_remap2")]
pub struct Arguments {
    /// A standard specification of Score-P or Scalasca; the same rules are built in
    #[arg(short = 'r', value_name = "SPEC")]
    specification: Option<PathBuf>,
    /// The file to write; .cubex is added if it is missing
    #[arg(short, value_name = "NAME", default_value = "remap")]
    output: PathBuf,
    /// Store values instead of formulas, which is always done
    #[arg(short = 'd')]
    _stores_values: bool,
    /// Add idle threads, which raises the total time, and the computational imbalance
    #[arg(short = 's')]
    adds_idle_threads: bool,
    /// Keep the metrics as they are, and ignore -r
    #[arg(short = 'c')]
    keeps_structure: bool,
    /// A .cubex file, or the experiment directory that holds profile.cubex
    profile: PathBuf,
}

impl Tool for Arguments {
    fn run(&self, console: &mut Console) -> Result<(), Error> {
        let input = Input::open_with_notes(&self.profile, console)?;
        let path = with_extension(&self.output);
        if !self.keeps_structure {
            specification::check(self.specification.as_deref(), &input)?;
        }
        console.progress("++++++++++++ Remapping operation begins ++++++++++++++++++++++++++");
        console.progress(format_args!("Reading {} ...  done.", input.path.display()));
        let note = match self.keeps_structure {
            true => copy(&input, &path)?,
            false => remap(&input, &path, self.adds_idle_threads)?,
        };
        note.iter().for_each(|note| console.note(note));
        console.progress("++++++++++++ Remapping operation ends successfully ++++++++++++++++");
        console.progress(format_args!("Writing {} ... done.", self.output.display()));
        Ok(())
    }
}

/// Writes `input` to `path` with the standard hierarchy, followed by its other metrics. Returns a
/// note on the metrics that had to be left out.
pub fn remap(input: &Input, path: &Path, adds_idle_threads: bool) -> Result<Option<String>, Error> {
    let all = input.definitions();
    input.metric("time")?;
    let hierarchy = Hierarchy::new(all);
    let mut remapped = Remapped::new(&input.profile, &input.tree, &hierarchy, adds_idle_threads)
        .map_err(|cause| input.unreadable(cause))?;

    let mut metrics = hierarchy.metrics().to_vec();
    let mut sources: Vec<_> = (0..metrics.len()).map(|at| remapped.copy_of(at)).collect();
    for (metric, source) in metrics.iter_mut().zip(&mut sources) {
        source.take_if(|&mut at| {
            metric.unique_name == "time" && all.metrics[at].kind != MetricKind::Inclusive
        });
        if let Some(source) = source.map(|at| &all.metrics[at]) {
            let display_name = std::mem::take(&mut metric.display_name);
            *metric = Metric { display_name, ..stored_like(source, metric.parent) };
        } else if metric.unique_name == "time" {
            // Hatchet reads no file in which it is exclusive.
            metric.kind = MetricKind::Inclusive;
        }
    }
    let (readable, note) = input.readable_metrics();
    let origin = Origin::of(all);
    for at in readable {
        let name = all.metrics[at].unique_name.as_str();
        let is_empty = || Ok::<_, Error>(input.totals(at)?.exclusive.iter().all(|&it| it == 0.0));
        if hierarchy.find(name).is_none() && !(origin.knows(name) && is_empty()?) {
            let mut metric = placed_among(&metrics, all, at);
            metric.ghost |= SPLIT_COUNTS.contains(&name) && origin == Origin::Profile;
            metrics.push(metric);
            sources.push(Some(at));
        }
    }

    write_profile(path, Definitions { metrics: metrics.clone(), ..all.clone() }, |output| {
        sources.iter().enumerate().try_for_each(|(at, source)| match source {
            Some(source) => copy_metric(input, *source, output, at),
            None => write_computed(input, &mut remapped, output, at, &metrics[at]),
        })
    })?;
    Ok(note)
}

fn copy(input: &Input, path: &Path) -> Result<Option<String>, Error> {
    let (all, (readable, note)) = (input.definitions(), input.readable_metrics());
    let mut metrics = Vec::new();
    readable.iter().for_each(|&at| metrics.push(placed_among(&metrics, all, at)));
    write_profile(path, Definitions { metrics, ..all.clone() }, |output| {
        let mut sources = readable.iter().enumerate();
        sources.try_for_each(|(at, &source)| copy_metric(input, source, output, at))
    })?;
    Ok(note)
}

fn copy_metric(input: &Input, from: usize, output: &mut Output, to: usize) -> Result<(), Error> {
    fn copy_as<T: Number>(
        input: &Input,
        from: usize,
        output: &mut Output,
        to: usize,
    ) -> Result<(), Error> {
        let unreadable = |cause| input.unreadable(cause);
        let mut rows = input.profile.rows(from).map_err(unreadable)?;
        let has_row: Vec<_> = input.tree.nodes().map(|node| rows.is_stored(node)).collect();
        output.write_metric::<T>(to, &has_row, |node, row| rows.read(node, row).map_err(unreadable))
    }
    match widened(&input.definitions().metrics[from].value_type) {
        ValueType::Uint64 => copy_as::<u64>(input, from, output, to),
        ValueType::Int64 => copy_as::<i64>(input, from, output, to),
        _ => copy_as::<f64>(input, from, output, to),
    }
}

fn write_computed(
    input: &Input,
    remapped: &mut Remapped,
    output: &mut Output,
    at: usize,
    metric: &Metric,
) -> Result<(), Error> {
    let (tree, unreadable) = (&input.tree, |cause| input.unreadable(cause));
    if metric.kind == MetricKind::Inclusive {
        let width = input.definitions().locations.len();
        let mut sums =
            Subtrees::new(tree, width, Fold::Sum, |node, row| remapped.read(at, node, row))
                .map_err(unreadable)?;
        let has_row: Vec<_> = tree.nodes().map(|node| sums.has_values(node)).collect();
        return output
            .write_metric(at, &has_row, |node, row| sums.read(node, row).map_err(unreadable));
    }
    let has_row = tree.nodes().map(|node| remapped.may_have_values(at, node));
    let has_row = has_row.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
    let mut read = |node, row: &mut Vec<f64>| remapped.read(at, node, row).map_err(unreadable);
    if metric.value_type == ValueType::Double {
        return output.write_metric(at, &has_row, read);
    }
    let mut amounts = Vec::new();
    output.write_metric(at, &has_row, |node, row| {
        read(node, &mut amounts)?;
        row.clear();
        row.extend(amounts.iter().map(|amount| amount.round() as u64));
        Ok(())
    })
}
