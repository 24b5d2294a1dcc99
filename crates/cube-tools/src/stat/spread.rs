//! `cube_stat -%`: how values are spread over the threads.

use std::io::Write;

use cubex::Metric;
use scorep_analysis::node_name;
use scorep_analysis::values::Scope;

use super::{Arguments, name_width};
use crate::metrics::is_integer;
use crate::text::general_with_zeros;
use crate::{Error, Input};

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

impl Arguments {
    pub(super) fn print_spread(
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

/// In the order of [`STATISTICS`]. As in Cube, quartiles need five values.
fn statistics(values: &mut [f64]) -> [Option<f64>; 8] {
    let Some(last) = values.len().checked_sub(1) else { return [None; 8] };
    values.sort_unstable_by(f64::total_cmp);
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
