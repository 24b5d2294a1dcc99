//! Fields that are more than a number: typed values, attributes and lists.

use std::fmt;

use crate::print::Show;
use crate::read::{Translate, Translation};
use crate::wire::{Decode, Encode, Fault, Input, Output};
use crate::*;

/// A time inside a record. Readers correct it like the time of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(pub u64);

impl Encode for Timestamp {
    fn encode(&self, out: &mut impl Output) {
        out.put(&self.0.to_le_bytes());
    }
}

impl Decode for Timestamp {
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        input.full_u64().map(Self)
    }
}

macro_rules! values {
    ($($kind:ident $variant:ident($content:ty),)*) => {
        /// The value of an attribute or a property.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Value {
            $($variant($content),)*
            /// Of a type that a later version of OTF2 added.
            Other(Type, u64),
        }

        impl Value {
            pub fn kind(&self) -> Type {
                match self {
                    $(Self::$variant(_) => Type::$kind,)*
                    Self::Other(kind, _) => *kind,
                }
            }
        }

        impl Encode for Value {
            fn encode(&self, out: &mut impl Output) {
                self.kind().encode(out);
                match self {
                    $(Self::$variant(content) => content.encode(out),)*
                    Self::Other(_, bits) => bits.encode(out),
                }
            }
        }

        impl Decode for Value {
            fn decode(input: &mut Input) -> Result<Self, Fault> {
                match input.get()? {
                    $(Type::$kind => input.get().map(Self::$variant),)*
                    other => input.get().map(|bits| Self::Other(other, bits)),
                }
            }
        }

        impl Translate for Value {
            fn translate(&mut self, translation: &mut Translation) {
                match self {
                    $(Self::$variant(content) => content.translate(translation),)*
                    Self::Other(..) => {}
                }
            }
        }

        impl Show for Value {
            fn show(&self, names: &Names, out: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    $(Self::$variant(content) => content.show(names, out),)*
                    Self::Other(_, bits) => bits.show(names, out),
                }
            }
        }
    };
}

values! {
    UINT8 U8(u8),
    UINT16 U16(u16),
    UINT32 U32(u32),
    UINT64 U64(u64),
    INT8 I8(i8),
    INT16 I16(i16),
    INT32 I32(i32),
    INT64 I64(i64),
    FLOAT F32(f32),
    DOUBLE F64(f64),
    STRING String(StringRef),
    ATTRIBUTE Attribute(AttributeRef),
    LOCATION Location(LocationRef),
    REGION Region(RegionRef),
    GROUP Group(GroupRef),
    METRIC Metric(MetricRef),
    COMM Comm(CommRef),
    PARAMETER Parameter(ParameterRef),
    RMA_WIN RmaWin(RmaWinRef),
    SOURCE_CODE_LOCATION SourceCodeLocation(SourceCodeLocationRef),
    CALLING_CONTEXT CallingContext(CallingContextRef),
    INTERRUPT_GENERATOR InterruptGenerator(InterruptGeneratorRef),
    IO_FILE IoFile(IoFileRef),
    IO_HANDLE IoHandle(IoHandleRef),
    LOCATION_GROUP LocationGroup(LocationGroupRef),
}

/// Extra information on an event. An event has each `id` at most once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attribute {
    pub id: AttributeRef,
    pub value: Value,
}

impl Encode for Attribute {
    fn encode(&self, out: &mut impl Output) {
        (self.id, self.value).encode(out);
    }
}

impl Decode for Attribute {
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        input.get().map(|(id, value)| Self { id, value })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MetricValue {
    U64(u64),
    I64(i64),
    F64(f64),
}

impl Encode for MetricValue {
    fn encode(&self, out: &mut impl Output) {
        // Unlike in a `Value`, even the bits of a double are compressed.
        match *self {
            Self::U64(value) => (Type::UINT64, value),
            Self::I64(value) => (Type::INT64, value as u64),
            Self::F64(value) => (Type::DOUBLE, value.to_bits()),
        }
        .encode(out);
    }
}

impl Decode for MetricValue {
    #[inline(always)]
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        match input.get()? {
            (Type::UINT64, bits) => Ok(Self::U64(bits)),
            (Type::INT64, bits) => Ok(Self::I64(bits as i64)),
            (Type::DOUBLE, bits) => Ok(Self::F64(f64::from_bits(bits))),
            _ => Err(Fault::Invalid),
        }
    }
}

/// What a list can hold. The element's type decides how the list's length is stored.
pub(crate) trait Element {
    /// The length is a compressed `u32`, not one byte.
    const MANY: bool = false;
}

impl Element for u64 {
    const MANY: bool = true;
}
impl Element for StringRef {
    const MANY: bool = true;
}
impl Element for Attribute {
    const MANY: bool = true;
}
impl Element for u32 {}
impl Element for MetricValue {}
impl Element for MetricMemberRef {}
impl Element for CartDimensionRef {}
impl Element for (IoParadigmProperty, Value) {}

impl<T: Element + Encode> Encode for &[T] {
    fn encode(&self, out: &mut impl Output) {
        match (u8::try_from(self.len()), u32::try_from(self.len())) {
            (_, Ok(len)) if T::MANY => len.encode(out),
            (Ok(len), _) => len.encode(out),
            _ => return out.refuse(),
        }
        self.iter().for_each(|element| element.encode(out));
    }
}

impl<T: Element + Encode> Encode for Vec<T> {
    fn encode(&self, out: &mut impl Output) {
        self.as_slice().encode(out);
    }
}

/// Replaces the content of `list` with a stored list.
pub(crate) fn decode_list<T: Element + Decode>(
    input: &mut Input,
    list: &mut Vec<T>,
) -> Result<(), Fault> {
    let len: u32 = if T::MANY { input.get()? } else { input.byte()?.into() };
    list.clear();
    input.get_many(len.into(), list)
}

impl<T: Element + Decode> Decode for Vec<T> {
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        let mut list = Vec::new();
        decode_list(input, &mut list).map(|()| list)
    }
}
