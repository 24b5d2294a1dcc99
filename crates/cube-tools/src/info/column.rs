//! A column of `cube_info`: what it is to show, and its values.

use std::str::FromStr;

use scorep_analysis::matching::Union;
use scorep_analysis::values::{Fold, Scope, Totals};
use scorep_filter::printable;

use crate::error::quoted;
use crate::metrics::is_integer;
use crate::{Error, Input};

#[derive(Clone)]
pub struct Column {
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

/// One column of one profile, by node of the union.
pub struct Filled {
    pub caption: String,
    pub values: Vec<f64>,
    /// What a node adds to the line that joins it with its siblings.
    pub joined: Vec<f64>,
    pub fold: Fold,
    decimals: usize,
}

impl Filled {
    /// Decimals give way once there are eight digits.
    pub fn text(&self, value: f64) -> String {
        let room = 8_usize.saturating_sub(format!("{:.0}", value.abs().trunc()).len());
        if value.is_nan() { "N/A".into() } else { format!("{value:.*}", self.decimals.min(room)) }
    }
}

impl Column {
    pub fn new(metric: &str, scope: Scope) -> Self {
        Self { metric: metric.into(), scope, process: None, thread: None, counts_visitors: false }
    }

    pub fn visitors() -> Self {
        Self { counts_visitors: true, ..Self::new("visits", Scope::Exclusive) }
    }

    pub fn fill_all(&self, inputs: &[Input], union: &Union) -> Result<Vec<Filled>, Error> {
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
