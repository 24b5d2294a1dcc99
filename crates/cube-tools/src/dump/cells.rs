//! The values of one metric as text, a row at a time.

use cubex::ValueType;
use scorep_analysis::values::{Fold, Number, Scope, Values};

use crate::metrics::widened;
use crate::text::general;
use crate::{Error, Input};

/// A call node or a region.
pub struct Item<'a> {
    pub id: usize,
    pub name: &'a str,
    /// The call nodes whose values it has.
    pub nodes: Vec<usize>,
    /// For a region, those that lie below no other of them.
    pub outermost: Option<Vec<usize>>,
}

pub trait Source {
    fn load(&mut self, item: &Item) -> Result<(), Error>;

    /// For one thread or for all: the loaded item's value, and for a region that of its callees.
    fn cell(&self, thread: Option<usize>) -> Vec<String>;
}

/// Without a scope, values are as stored.
pub fn source<'a>(
    input: &'a Input,
    metric: usize,
    scope: Option<Scope>,
    along_metrics: Scope,
) -> Result<Box<dyn Source + 'a>, Error> {
    let value_type = widened(&input.definitions().metrics[metric].value_type);
    let request = Request { input, metric, scope, along_metrics };
    match value_type {
        ValueType::Uint64 => request.open(|value: u64| value.to_string()),
        ValueType::Int64 => request.open(|value: i64| value.to_string()),
        ValueType::Double => request.open(|value| general(value, 6)),
        _ => request.open(|value| general(value, 12)),
    }
}

struct Request<'a> {
    input: &'a Input,
    metric: usize,
    scope: Option<Scope>,
    along_metrics: Scope,
}

impl<'a> Request<'a> {
    fn open<T: Number + 'a>(self, format: fn(T) -> String) -> Result<Box<dyn Source + 'a>, Error> {
        let Self { input, metric, scope, along_metrics } = self;
        let metrics = &input.definitions().metrics;
        let mut parts = Vec::new();
        for part in metrics.iter().filter(|it| it.parent == Some(metric)) {
            if along_metrics == Scope::Exclusive {
                parts.push(input.values(input.metric(&part.unique_name)?)?);
            }
        }
        Ok(Box::new(Typed {
            input,
            values: input.values(metric)?,
            parts,
            scope: scope.unwrap_or(Scope::stored_by(metrics[metric].kind)),
            fold: Fold::of(&metrics[metric].value_type),
            format,
            loaded: Vec::new(),
        }))
    }
}

struct Typed<'a, T> {
    input: &'a Input,
    values: Values<'a, T>,
    /// The metrics below this one, if they are to be subtracted.
    parts: Vec<Values<'a, T>>,
    scope: Scope,
    fold: Fold,
    format: fn(T) -> String,
    loaded: Vec<Vec<T>>,
}

impl<T: Number> Typed<'_, T> {
    fn sum(&mut self, nodes: &[usize], scope: Scope) -> Result<Vec<T>, Error> {
        let unreadable = |cause| self.input.unreadable(cause);
        let mut sum = vec![T::default(); self.input.definitions().locations.len()];
        let (mut row, mut part_row) = (Vec::new(), Vec::new());
        for &node in nodes {
            self.values.read(node, scope, &mut row).map_err(unreadable)?;
            for part in &mut self.parts {
                part.read(node, scope, &mut part_row).map_err(unreadable)?;
                row.iter_mut().zip(&part_row).for_each(|(own, &part)| *own = own.minus(part));
            }
            self.fold.rows(&mut sum, &row);
        }
        Ok(sum)
    }
}

impl<T: Number> Source for Typed<'_, T> {
    fn load(&mut self, item: &Item) -> Result<(), Error> {
        self.loaded = match &item.outermost {
            None => vec![self.sum(&item.nodes, self.scope)?],
            Some(outermost) => {
                let own = self.sum(&item.nodes, Scope::Exclusive)?;
                let whole = self.sum(outermost, Scope::Inclusive)?;
                let rest = |(whole, &own): (&T, &T)| {
                    if self.fold == Fold::Sum { whole.minus(own) } else { *whole }
                };
                let callees = whole.iter().zip(&own).map(rest).collect();
                vec![if self.scope == Scope::Exclusive { own } else { whole }, callees]
            }
        };
        Ok(())
    }

    fn cell(&self, thread: Option<usize>) -> Vec<String> {
        let value = |row: &Vec<T>| match thread {
            Some(thread) => row[thread],
            None => self.fold.all(row.iter().copied()),
        };
        self.loaded.iter().map(value).map(self.format).collect()
    }
}
