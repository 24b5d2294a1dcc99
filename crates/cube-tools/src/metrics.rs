//! How a metric of an input is read, and written again.

use cubex::{Definitions, Metric, ValueType};

pub fn why_unreadable(metric: &Metric) -> Option<String> {
    match &metric.value_type {
        _ if metric.kind.is_derived() => Some("is a CubePL formula, which is not evaluated".into()),
        ValueType::Other(name) => Some(format!("has the unsupported type {name}")),
        _ => None,
    }
}

/// The type of number that holds such values without loss. A tuple stands for its sum.
pub fn widened(value_type: &ValueType) -> ValueType {
    use ValueType::*;
    match value_type {
        Uint8 | Uint16 | Uint32 | Uint64 => Uint64,
        Int8 | Int16 | Int32 | Int64 => Int64,
        MinDouble | MaxDouble => value_type.clone(),
        _ => Double,
    }
}

pub fn is_integer(metric: &Metric) -> bool {
    matches!(widened(&metric.value_type), ValueType::Uint64 | ValueType::Int64)
}

pub fn stored_like(metric: &Metric, parent: Option<usize>) -> Metric {
    Metric { parent, value_type: widened(&metric.value_type), ..metric.clone() }
}

/// A metric of `all`, below the one in `metrics` that has its parent's name.
pub fn placed_among(metrics: &[Metric], all: &Definitions, metric: usize) -> Metric {
    let parent = all.metrics[metric].parent.map(|at| &all.metrics[at].unique_name);
    let parent = parent.and_then(|name| metrics.iter().position(|it| it.unique_name == *name));
    stored_like(&all.metrics[metric], parent)
}
