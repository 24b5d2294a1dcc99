//! Counters: numbers that are read from the system as a thread enters and leaves regions.
//!
//! Stored parts hold the position of a variant: add new ones at the end.

use serde::{Deserialize, Serialize};

use crate::{Metric, ValueType};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    pub description: String,
    pub origin: Origin,
    pub mode: Mode,
    pub number: Number,
    /// `#` for a plain count.
    pub unit: String,
    /// A value stands for so many units, times this power of ten or of two.
    pub exponent: i64,
    pub is_binary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    Papi,
    Rusage,
    Other,
}

/// What a value says, and of which time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    /// The sum since the start.
    Total,
    Increment(Span),
    Absolute(Span),
    Relative(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Span {
    Point,
    SinceLast,
    UntilNext,
}

/// What the 64 bits of a value are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Number {
    Unsigned,
    Signed,
    Real,
}

/// Counters whose values share a record of the trace.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CounterSet {
    pub members: Vec<Counter>,
    pub timing: Timing,
    pub scope: Scope,
    /// The [`crate::TracedLocation::index`] of the location with the records, unless that is the
    /// one that they describe.
    pub recorder: Option<u32>,
}

/// When there are values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Timing {
    EveryEvent,
    SomeEvents,
    AnyTime,
}

/// What the values describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    OwnThread,
    /// By its [`crate::TracedLocation::index`].
    Thread(u32),
    Process,
    Host,
    Machine,
}

impl Counter {
    /// A running total of events.
    pub fn total(origin: Origin, name: &str, description: &str) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            origin,
            mode: Mode::Total,
            number: Number::Unsigned,
            unit: "#".into(),
            exponent: 0,
            is_binary: false,
        }
    }

    /// Whether a profile shows how much it grew. The peak of resident memory can only grow.
    fn is_growing(&self) -> bool {
        self.mode == Mode::Total || self.origin == Origin::Rusage
    }

    fn is_level(&self) -> bool {
        !self.is_growing() && !matches!(self.mode, Mode::Increment(_))
    }

    pub fn in_profile(&self) -> Metric {
        let unit = match (self.unit.as_str(), self.is_binary, self.exponent) {
            ("#", _, 0) => "occ".into(),
            (unit, _, 0) => unit.into(),
            ("s", false, -6) => "usec".into(),
            ("s", false, -9) => "nsec".into(),
            ("Bytes", true, 10) => "KiB".into(),
            (unit, true, exponent) => format!("2^{exponent} {unit}"),
            (unit, false, exponent) => format!("10^{exponent} {unit}"),
        };
        let value_type =
            if self.is_level() { ValueType::Peak } else { ValueType::Inclusive(self.number) };
        Metric { name: self.name.clone(), description: self.description.clone(), unit, value_type }
    }

    /// What the time between two readings adds to [`Self::in_profile`].
    pub fn amount(&self, earlier: Option<u64>, later: u64) -> Option<u64> {
        if self.is_growing() {
            return Some(self.number.difference(earlier?, later));
        }
        let bits = match self.mode {
            Mode::Increment(Span::UntilNext)
            | Mode::Absolute(Span::UntilNext)
            | Mode::Relative(Span::UntilNext) => earlier?,
            _ => later,
        };
        Some(if self.is_level() { self.number.as_real(bits).to_bits() } else { bits })
    }
}

impl Number {
    pub fn sum(self, one: u64, other: u64) -> u64 {
        match self {
            Self::Unsigned => one.saturating_add(other),
            Self::Signed => (one as i64).saturating_add(other as i64) as u64,
            Self::Real => (f64::from_bits(one) + f64::from_bits(other)).to_bits(),
        }
    }

    fn difference(self, earlier: u64, later: u64) -> u64 {
        match self {
            Self::Unsigned => later.saturating_sub(earlier),
            Self::Signed => later.wrapping_sub(earlier),
            Self::Real => (f64::from_bits(later) - f64::from_bits(earlier)).to_bits(),
        }
    }

    fn as_real(self, bits: u64) -> f64 {
        match self {
            Self::Unsigned => bits as f64,
            Self::Signed => bits as i64 as f64,
            Self::Real => f64::from_bits(bits),
        }
    }
}
