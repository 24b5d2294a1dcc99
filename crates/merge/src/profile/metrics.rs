//! The metrics of a profile, one table row each.

use cubex::MetricKind::{self, Exclusive, Inclusive};
use cubex::ValueType::{self, Double, MaxDouble, MinDouble, Uint64};
use scorep_model::Values;
use serde::{Deserialize, Serialize};

pub struct Metric {
    unique_name: &'static str,
    display_name: &'static str,
    description: &'static str,
    unit: &'static str,
    value_type: ValueType,
    pub kind: MetricKind,
    pub only_with_mpi: bool,
    /// In ticks when the metric is a time.
    read: fn(&Values) -> u64,
}

/// A metric's id is its index, so those that a profile may lack come last.
pub static METRICS: [Metric; 6] = [
    Metric {
        unique_name: "visits",
        display_name: "Visits",
        description: "Number of visits",
        unit: "occ",
        value_type: Uint64,
        kind: Exclusive,
        only_with_mpi: false,
        read: |values| values.visits,
    },
    Metric {
        unique_name: "time",
        display_name: "Time",
        description: "Wall-clock time",
        unit: "sec",
        value_type: Double,
        kind: Inclusive,
        only_with_mpi: false,
        read: |values| values.ticks,
    },
    Metric {
        unique_name: "min_time",
        display_name: "Minimum Inclusive Time",
        description: "Duration of the shortest visit",
        unit: "sec",
        value_type: MinDouble,
        kind: Exclusive,
        only_with_mpi: false,
        read: |values| if has_whole_visit(values) { values.min_ticks } else { 0 },
    },
    Metric {
        unique_name: "max_time",
        display_name: "Maximum Inclusive Time",
        description: "Duration of the longest visit",
        unit: "sec",
        value_type: MaxDouble,
        kind: Exclusive,
        only_with_mpi: false,
        read: |values| if has_whole_visit(values) { values.max_ticks } else { 0 },
    },
    Metric {
        unique_name: "bytes_sent",
        display_name: "bytes_sent",
        description: "Bytes sent over MPI",
        unit: "bytes",
        value_type: Uint64,
        kind: Exclusive,
        only_with_mpi: true,
        read: |values| values.bytes_sent,
    },
    Metric {
        unique_name: "bytes_received",
        display_name: "bytes_received",
        description: "Bytes received over MPI",
        unit: "bytes",
        value_type: Uint64,
        kind: Exclusive,
        only_with_mpi: true,
        read: |values| values.bytes_received,
    },
];

fn has_whole_visit(values: &Values) -> bool {
    values.visits > 0 && values.min_ticks != u64::MAX
}

impl Metric {
    pub fn definition(&self) -> cubex::Metric {
        cubex::Metric {
            display_name: self.display_name.into(),
            description: self.description.into(),
            ..cubex::Metric::new(self.unique_name, self.kind, self.value_type.clone(), self.unit)
        }
    }

    fn is_time(&self) -> bool {
        self.value_type != Uint64
    }

    /// The value as it is stored: a count, or the bits of the seconds. Zero is 0 in both.
    pub fn bits(&self, values: &Values, ticks_per_second: f64) -> u64 {
        let value = (self.read)(values);
        if self.is_time() { (value as f64 / ticks_per_second).to_bits() } else { value }
    }
}

/// A bit per metric id.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MetricSet(u32);

impl MetricSet {
    pub const EMPTY: Self = Self(0);

    pub fn not_zero(values: &Values) -> Self {
        let bit = |(id, metric): (usize, &Metric)| u32::from((metric.read)(values) != 0) << id;
        Self(METRICS.iter().enumerate().map(bit).sum())
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn contains(self, id: usize) -> bool {
        self.0 & 1 << id != 0
    }
}
