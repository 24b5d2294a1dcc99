//! Turns stored bytes into numbers.

use crate::metric::{TUPLE_SIZE, Value, ValueType};

/// Within a `TAU_ATOMIC` value, the sum follows the count, the minimum and the maximum.
const TUPLE_SUM_OFFSET: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// The first `N` bytes, least significant first.
    #[inline]
    pub fn little<const N: usize>(self, bytes: &[u8]) -> [u8; N] {
        let mut number = [0; N];
        number.copy_from_slice(&bytes[..N]);
        if self == Self::Big {
            number.reverse();
        }
        number
    }
}

/// Which part of a `TAU_ATOMIC` value stands for it.
#[derive(Clone, Copy)]
pub enum TupleField {
    Count,
    Sum,
}

/// Appends the values in `bytes` to `row`. Types without a known size give no values.
pub fn decode_row<T: Value>(
    bytes: &[u8],
    value_type: &ValueType,
    order: ByteOrder,
    field: TupleField,
    row: &mut Vec<T>,
) {
    // Sizes and order are constants within each loop, so that it compiles to a plain copy.
    macro_rules! decode {
        ($stored:ty, $convert:ident) => {
            decode!($stored, $convert, { size_of::<$stored>() }, 0)
        };
        ($stored:ty, $convert:ident, $size:tt, $offset:expr) => {{
            let values = bytes.as_chunks::<$size>().0.iter();
            let number = |order: ByteOrder, value: &[u8]| {
                T::$convert(<$stored>::from_le_bytes(order.little(&value[$offset..])).into())
            };
            match order {
                ByteOrder::Little => row.extend(values.map(|it| number(ByteOrder::Little, it))),
                ByteOrder::Big => row.extend(values.map(|it| number(ByteOrder::Big, it))),
            }
        }};
    }
    match (value_type, field) {
        (ValueType::Uint8, _) => decode!(u8, from_u64),
        (ValueType::Uint16, _) => decode!(u16, from_u64),
        (ValueType::Uint32, _) => decode!(u32, from_u64),
        (ValueType::Uint64, _) => decode!(u64, from_u64),
        (ValueType::Int8, _) => decode!(i8, from_i64),
        (ValueType::Int16, _) => decode!(i16, from_i64),
        (ValueType::Int32, _) => decode!(i32, from_i64),
        (ValueType::Int64, _) => decode!(i64, from_i64),
        (ValueType::TauAtomic, TupleField::Count) => decode!(u32, from_u64, TUPLE_SIZE, 0),
        (ValueType::TauAtomic, TupleField::Sum) => {
            decode!(f64, from_f64, TUPLE_SIZE, TUPLE_SUM_OFFSET)
        }
        (ValueType::Double | ValueType::MinDouble | ValueType::MaxDouble, _) => {
            decode!(f64, from_f64)
        }
        (ValueType::Other(_), _) => {}
    }
}
