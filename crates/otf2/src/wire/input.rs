//! Taking fields from bytes.

use std::ops::Range;

use super::{ALL_ONES, BIG_ENDIAN, CHUNK_START, LITTLE_ENDIAN, LONG_RECORD};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The bytes end before the field does.
    Short,
    /// No writer produces these bytes.
    Invalid,
}

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub bytes: &'a [u8],
    pub big_endian: bool,
}

impl<'a> Input<'a> {
    /// Reads the two bytes that start a chunk or an anchor file and give its byte order.
    pub fn start(bytes: &'a [u8]) -> Result<Self, Fault> {
        match bytes {
            [CHUNK_START, LITTLE_ENDIAN, bytes @ ..] => Ok(Self { bytes, big_endian: false }),
            [CHUNK_START, BIG_ENDIAN, bytes @ ..] => Ok(Self { bytes, big_endian: true }),
            [] | [CHUNK_START] => Err(Fault::Short),
            _ => Err(Fault::Invalid),
        }
    }

    /// Reads a chunk's header, and also returns the numbers of its events, counted from 0.
    pub fn chunk(bytes: &'a [u8]) -> Result<(Self, Range<u64>), Fault> {
        let mut input = Self::start(bytes)?;
        let events = input.full_u64()?.saturating_sub(1)..input.full_u64()?;
        Ok((input, events))
    }

    #[inline(always)]
    pub fn get<T: Decode>(&mut self) -> Result<T, Fault> {
        T::decode(self)
    }

    /// Appends `count` elements. A false count fails before it costs memory.
    pub fn get_many<T: Decode>(&mut self, count: u64, list: &mut Vec<T>) -> Result<(), Fault> {
        if count > self.bytes.len() as u64 {
            return Err(Fault::Short);
        }
        list.reserve(count as usize);
        for _ in 0..count {
            list.push(self.get()?);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Result<&'a [u8], Fault> {
        let (taken, rest) = self.bytes.split_at_checked(len).ok_or(Fault::Short)?;
        self.bytes = rest;
        Ok(taken)
    }

    #[inline(always)]
    pub fn byte(&mut self) -> Result<u8, Fault> {
        Ok(self.take(1)?[0])
    }

    /// The bytes of a number, lowest first.
    #[inline(always)]
    pub fn number<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (&(mut number), rest) = self.bytes.split_first_chunk().ok_or(Fault::Short)?;
        self.bytes = rest;
        if self.big_endian {
            number.reverse();
        }
        Ok(number)
    }

    #[inline(always)]
    pub fn full_u64(&mut self) -> Result<u64, Fault> {
        // Reversing the array, as `number` does, compiles to a shift for each byte.
        let (&bytes, rest) = self.bytes.split_first_chunk().ok_or(Fault::Short)?;
        self.bytes = rest;
        Ok(if self.big_endian { u64::from_be_bytes(bytes) } else { u64::from_le_bytes(bytes) })
    }

    /// A compressed integer of at most `width` bytes.
    #[inline(always)]
    pub fn compressed(&mut self, width: u8) -> Result<u64, Fault> {
        let len = self.byte()?;
        if len > width {
            return if len == ALL_ONES { Ok(u64::MAX) } else { Err(Fault::Invalid) };
        }
        if let (Some(word), false) = (self.bytes.first_chunk(), self.big_endian) {
            // One load of a whole word beats a loop of varying length.
            let mask = u64::MAX.unbounded_shr(64 - 8 * u32::from(len));
            self.take(len.into())?;
            return Ok(u64::from_le_bytes(*word) & mask);
        }
        let bytes = self.take(len.into())?.iter();
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        Ok(if self.big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    /// Reads a record's length and splits its content off.
    #[inline(always)]
    pub fn framed(&mut self) -> Result<Self, Fault> {
        let len = match self.byte()? {
            LONG_RECORD => usize::try_from(self.full_u64()?).map_err(|_| Fault::Invalid)?,
            short => short.into(),
        };
        Ok(Self { bytes: self.take(len)?, big_endian: self.big_endian })
    }
}

pub(crate) trait Decode: Sized {
    fn decode(input: &mut Input) -> Result<Self, Fault>;
}

macro_rules! plain {
    ($($number:ty)*) => {$(
        impl Decode for $number {
            #[inline(always)]
            fn decode(input: &mut Input) -> Result<Self, Fault> {
                input.number().map(Self::from_le_bytes)
            }
        }
    )*};
}
plain!(u8 i8 u16 i16 f32 f64);

macro_rules! compressed {
    ($($number:ty)*) => {$(
        impl Decode for $number {
            #[inline(always)]
            fn decode(input: &mut Input) -> Result<Self, Fault> {
                input.compressed(size_of::<Self>() as u8).map(|bits| bits as Self)
            }
        }
    )*};
}
compressed!(u32 i32 u64 i64);

impl Decode for String {
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        let len = input.bytes.iter().position(|&byte| byte == 0).ok_or(Fault::Short)?;
        Ok(Self::from_utf8_lossy(&input.take(len + 1)?[..len]).into_owned())
    }
}

impl<A: Decode, B: Decode> Decode for (A, B) {
    #[inline(always)]
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        Ok((input.get()?, input.get()?))
    }
}
