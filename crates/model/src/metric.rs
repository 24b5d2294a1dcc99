//! Metrics that only some runs have, such as the bytes of file operations.

use serde::{Deserialize, Serialize};

use crate::Number;

/// An index into [`crate::Part::metrics`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MetricId(pub u32);

/// Processes' metrics of one name and type are one metric of the profile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Metric {
    pub name: String,
    pub description: String,
    pub unit: String,
    pub value_type: ValueType,
}

/// What the 64 bits of an amount mean, and how two amounts combine. Zero bits are neutral in all.
///
/// Stored parts hold the position of a variant: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ValueType {
    /// A `u64` that adds up.
    Count,
    /// An `i64` that adds up.
    SignedCount,
    /// An `f64` that adds up.
    Real,
    /// An `f64` of which the largest is kept.
    Peak,
    /// Adds up. A part holds each call path's own share, and the profile includes its children's.
    Inclusive(Number),
}

impl ValueType {
    pub fn number(self) -> Number {
        match self {
            Self::Count => Number::Unsigned,
            Self::SignedCount => Number::Signed,
            Self::Real | Self::Peak => Number::Real,
            Self::Inclusive(number) => number,
        }
    }

    pub fn combine(self, one: u64, other: u64) -> u64 {
        match self {
            Self::Peak => f64::from_bits(one).max(f64::from_bits(other)).to_bits(),
            _ => self.number().sum(one, other),
        }
    }
}
