//! Metrics, and the types of their values.

use crate::definitions::Attribute;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metric {
    pub parent: Option<usize>,
    pub unique_name: String,
    pub display_name: String,
    pub kind: MetricKind,
    pub value_type: ValueType,
    /// Such as `sec`, `occ` or `bytes`.
    pub unit: String,
    /// Cube's `val`: `VOID` marks a metric that was not measured. Mostly empty.
    pub status: String,
    pub url: String,
    pub description: String,
    /// Viewers hide the metric.
    pub ghost: bool,
    /// The CubePL formula of a derived metric. Otherwise empty.
    pub formula: String,
    pub attributes: Vec<Attribute>,
}

impl Metric {
    /// A top-level metric that is displayed under its unique name.
    pub fn new(unique_name: &str, kind: MetricKind, value_type: ValueType, unit: &str) -> Self {
        Self {
            unique_name: unique_name.into(),
            display_name: unique_name.into(),
            kind,
            value_type,
            unit: unit.into(),
            ..Self::default()
        }
    }
}

/// What a stored value covers. This also decides the order of the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MetricKind {
    /// The call node alone.
    #[default]
    Exclusive,
    /// The call node and all below it.
    Inclusive,
    /// Never added up along the call tree.
    Simple,
    PostDerived,
    PreDerivedInclusive,
    PreDerivedExclusive,
}

const KIND_NAMES: [(MetricKind, &str); 6] = [
    (MetricKind::Exclusive, "EXCLUSIVE"),
    (MetricKind::Inclusive, "INCLUSIVE"),
    (MetricKind::Simple, "SIMPLE"),
    (MetricKind::PostDerived, "POSTDERIVED"),
    (MetricKind::PreDerivedInclusive, "PREDERIVED_INCLUSIVE"),
    (MetricKind::PreDerivedExclusive, "PREDERIVED_EXCLUSIVE"),
];

impl MetricKind {
    /// Whether the values come from a formula instead of being stored.
    pub fn is_derived(self) -> bool {
        !matches!(self, Self::Exclusive | Self::Inclusive | Self::Simple)
    }

    /// The spelling in the file.
    pub fn name(self) -> &'static str {
        KIND_NAMES.iter().find(|(kind, _)| *kind == self).map_or("", |(_, name)| name)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        KIND_NAMES.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum ValueType {
    #[default]
    Double,
    /// Doubles that combine by their minimum.
    MinDouble,
    /// Doubles that combine by their maximum.
    MaxDouble,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Int8,
    Int16,
    Int32,
    Int64,
    /// Count, minimum, maximum, sum and sum of squares.
    TauAtomic,
    /// A type whose values this crate does not decode, such as `HISTOGRAM(5)`.
    Other(String),
}

/// The bytes of a [`ValueType::TauAtomic`].
pub(crate) const TUPLE_SIZE: usize = 36;

/// The first spelling of a type is the one that is written.
static TYPE_NAMES: [(ValueType, &str); 15] = [
    (ValueType::Double, "DOUBLE"),
    (ValueType::Double, "FLOAT"),
    (ValueType::MinDouble, "MINDOUBLE"),
    (ValueType::MaxDouble, "MAXDOUBLE"),
    (ValueType::Uint8, "UINT8"),
    (ValueType::Uint16, "UINT16"),
    (ValueType::Uint32, "UINT32"),
    (ValueType::Uint64, "UINT64"),
    (ValueType::Uint64, "UNSIGNED INTEGER"),
    (ValueType::Int8, "INT8"),
    (ValueType::Int16, "INT16"),
    (ValueType::Int32, "INT32"),
    (ValueType::Int64, "INT64"),
    (ValueType::Int64, "INTEGER"),
    (ValueType::TauAtomic, "TAU_ATOMIC"),
];

impl ValueType {
    /// The spelling in the file.
    pub fn name(&self) -> &str {
        match self {
            Self::Other(name) => name,
            _ => TYPE_NAMES.iter().find(|(known, _)| known == self).map_or("", |(_, name)| name),
        }
    }

    /// The bytes of one stored value, for the types that this crate decodes.
    pub(crate) fn size(&self) -> Option<usize> {
        match self {
            Self::Uint8 | Self::Int8 => Some(1),
            Self::Uint16 | Self::Int16 => Some(2),
            Self::Uint32 | Self::Int32 => Some(4),
            Self::Uint64 | Self::Int64 | Self::Double | Self::MinDouble | Self::MaxDouble => {
                Some(8)
            }
            Self::TauAtomic => Some(TUPLE_SIZE),
            Self::Other(_) => None,
        }
    }

    pub fn from_name(name: &str) -> Self {
        let known = TYPE_NAMES.iter().find(|(_, known)| *known == name);
        known.map_or_else(|| Self::Other(name.into()), |(value_type, _)| value_type.clone())
    }
}

/// A number that rows are made of: `f64`, `u64` or `i64`.
pub trait Value: Copy + Default {
    /// Whether a metric of this type stores such numbers.
    fn is_stored_as(value_type: &ValueType) -> bool;
    fn to_le_bytes(self) -> [u8; 8];
    fn from_f64(value: f64) -> Self;
    fn from_u64(value: u64) -> Self;
    fn from_i64(value: i64) -> Self;
}

macro_rules! impl_value {
    ($number:ty, $stored:pat) => {
        impl Value for $number {
            #[inline]
            fn is_stored_as(value_type: &ValueType) -> bool {
                matches!(value_type, $stored)
            }
            #[inline]
            fn to_le_bytes(self) -> [u8; 8] {
                <$number>::to_le_bytes(self)
            }
            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline]
            fn from_u64(value: u64) -> Self {
                value as Self
            }
            #[inline]
            fn from_i64(value: i64) -> Self {
                value as Self
            }
        }
    };
}

impl_value!(f64, ValueType::Double | ValueType::MinDouble | ValueType::MaxDouble);
impl_value!(u64, ValueType::Uint64);
impl_value!(i64, ValueType::Int64);
