//! Turns the rounds of a benchmark into a table with a verdict.

use std::fmt::{self, Display};

use super::lab::{Series, Tool};

/// How a tool's result is set against the plain build's of the same round.
#[derive(Clone, Copy)]
pub enum Comparison {
    Ratio,
    Difference,
    /// The excess, as a share of the plain result.
    Percent,
    /// The result stands for itself.
    None,
}

pub struct Figure {
    pub title: &'static str,
    /// The unit of the values in `series`.
    pub unit: &'static str,
    pub comparison: Comparison,
    /// The most that our median may be, after the comparison.
    pub target: f64,
    /// The plain build comes first.
    pub series: Vec<Series>,
}

impl Figure {
    fn compared(&self, series: &Series) -> Spread {
        let pairs = series.values.iter().zip(&self.series[0].values);
        Spread::of(pairs.map(|(value, plain)| match self.comparison {
            Comparison::Ratio => value / plain,
            Comparison::Difference => value - plain,
            Comparison::Percent => (value / plain - 1.0) * 100.0,
            Comparison::None => *value,
        }))
    }

    fn compared_unit(&self) -> String {
        match self.comparison {
            Comparison::Ratio => "x".to_owned(),
            Comparison::Difference => format!("{} more", self.unit),
            Comparison::Percent => "% more".to_owned(),
            Comparison::None => self.unit.to_owned(),
        }
    }
}

impl Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.title)?;
        for series in &self.series {
            let (Spread { low, median, high }, unit) = match series.tool {
                Tool::Plain => (Spread::of(series.values.iter().copied()), self.unit.to_owned()),
                _ => (self.compared(series), self.compared_unit()),
            };
            let (name, rounds) = (series.tool.name(), series.values.len());
            write!(out, "  {name:10}{median:8.2} {unit:8}({low:.2} to {high:.2}, n={rounds})")?;
            if let Tool::Ours(_) = series.tool {
                let verdict = if median <= self.target { "met" } else { "MISSED" };
                write!(out, "  target {}: {verdict}", self.target)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = values.collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
        Self { low: sorted[0], median, high: sorted[last] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_is_compared_with_the_plain_run_of_that_round() {
        let figure = Figure {
            title: "run time",
            unit: "s",
            comparison: Comparison::Ratio,
            target: 1.05,
            series: vec![
                Series { tool: Tool::Plain, values: vec![1.0, 4.0, 2.0] },
                Series { tool: Tool::Ours("scorep".into()), values: vec![1.5, 4.4, 2.0] },
                Series { tool: Tool::Uftrace, values: vec![10.0, 20.0] },
            ],
        };
        assert_eq!(
            figure.to_string().lines().collect::<Vec<_>>(),
            [
                "run time",
                "  plain         2.00 s       (1.00 to 4.00, n=3)",
                "  scorep-rs     1.10 x       (1.00 to 1.50, n=3)  target 1.05: MISSED",
                "  uftrace       7.50 x       (5.00 to 10.00, n=2)",
            ]
        );
    }
}
