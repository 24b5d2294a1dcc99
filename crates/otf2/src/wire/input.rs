//! Taking fields from bytes.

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

    /// Reads a chunk's header, and also returns the number of events before the chunk.
    pub fn chunk(bytes: &'a [u8]) -> Result<(Self, u64), Fault> {
        let mut input = Self::start(bytes)?;
        let first = input.full_u64()?;
        input.full_u64()?;
        Ok((input, first.saturating_sub(1)))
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
        self.number().map(u64::from_le_bytes)
    }

    /// A compressed integer of at most `width` bytes.
    #[inline(always)]
    pub fn compressed(&mut self, width: u8) -> Result<u64, Fault> {
        let len = self.byte()?;
        if len > width {
            return if len == ALL_ONES { Ok(u64::MAX) } else { Err(Fault::Invalid) };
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
