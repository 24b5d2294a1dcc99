//! The numbers in rows, and how several become one.

use cubex::{Value, ValueType};

/// `f64`, `u64` or `i64`. Integers saturate.
pub trait Number: Value + PartialOrd {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn from_le_bytes(bytes: [u8; 8]) -> Self;
}

macro_rules! impl_number {
    ($number:ty, $add:path, $subtract:path) => {
        impl Number for $number {
            #[inline]
            fn plus(self, other: Self) -> Self {
                $add(self, other)
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                $subtract(self, other)
            }
            #[inline]
            fn from_le_bytes(bytes: [u8; 8]) -> Self {
                <$number>::from_le_bytes(bytes)
            }
        }
    };
}

impl_number!(f64, std::ops::Add::add, std::ops::Sub::sub);
impl_number!(u64, u64::saturating_add, u64::saturating_sub);
impl_number!(i64, i64::saturating_add, i64::saturating_sub);

/// How the values of several call nodes or locations become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Minimum,
    Maximum,
}

impl Fold {
    pub fn of(value_type: &ValueType) -> Self {
        match value_type {
            ValueType::MinDouble => Self::Minimum,
            ValueType::MaxDouble => Self::Maximum,
            _ => Self::Sum,
        }
    }

    /// A zero means that there was no visit, so it is never the extreme.
    #[inline]
    pub fn pair<T: Number>(self, a: T, b: T) -> T {
        match self {
            Self::Sum => a.plus(b),
            _ if a == T::default() => b,
            _ if b == T::default() => a,
            _ if (a < b) == (self == Self::Minimum) => a,
            _ => b,
        }
    }

    pub fn all<T: Number>(self, values: impl IntoIterator<Item = T>) -> T {
        let values = values.into_iter();
        match self {
            // Apart, so that this loop has no branch. The next is even vectorised.
            Self::Sum => values.fold(T::default(), T::plus),
            _ => values.fold(T::default(), |a, b| self.pair(a, b)),
        }
    }

    pub fn rows<T: Number>(self, into: &mut [T], other: &[T]) {
        let pairs = into.iter_mut().zip(other);
        match self {
            Self::Sum => pairs.for_each(|(a, &b)| *a = a.plus(b)),
            _ => pairs.for_each(|(a, &b)| *a = self.pair(*a, b)),
        }
    }
}

/// Replaces `row` with zeros. A fresh row of many locations would cost a page fault for every 512.
pub fn set_zeros<T: Number>(row: &mut Vec<T>, width: usize) {
    row.clear();
    row.resize(width, T::default());
}
