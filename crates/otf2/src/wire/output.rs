//! Turning fields into bytes. We always write little-endian files.

use super::{ALL_ONES, LONG_RECORD};

pub(crate) trait Output {
    fn put(&mut self, bytes: &[u8]);

    /// The first `len` bytes of a little-endian word.
    #[inline(always)]
    fn put_low(&mut self, word: u64, len: usize) {
        self.put(&word.to_le_bytes()[..len]);
    }

    /// Marks a record that the format cannot hold. Measuring comes first, so it is never written.
    fn refuse(&mut self) {}
}

impl Output for Vec<u8> {
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

struct Measure(usize);

impl Output for Measure {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn refuse(&mut self) {
        self.0 = u32::MAX as usize;
    }
}

/// Writes into a buffer that has room for the record and [`Cursor::SLACK`] bytes more.
pub(crate) struct Cursor<'a> {
    pub buffer: &'a mut [u8],
    pub at: usize,
}

impl Cursor<'_> {
    pub const SLACK: usize = 8;
}

impl Output for Cursor<'_> {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        self.buffer[self.at..self.at + bytes.len()].copy_from_slice(bytes);
        self.at += bytes.len();
    }

    #[inline(always)]
    fn put_low(&mut self, word: u64, len: usize) {
        // One store of a whole word beats a copy of varying length.
        self.buffer[self.at..self.at + 8].copy_from_slice(&word.to_le_bytes());
        self.at += len;
    }
}

pub(crate) trait Encode {
    fn encode(&self, out: &mut impl Output);
}

#[inline(always)]
pub(crate) fn encoded_len(content: &(impl Encode + ?Sized)) -> usize {
    let mut measure = Measure(0);
    content.encode(&mut measure);
    measure.0
}

/// The size of a record with its kind and length.
#[inline(always)]
pub(crate) fn framed_len(content_len: usize) -> usize {
    content_len + if content_len < LONG_RECORD.into() { 2 } else { 10 }
}

#[inline(always)]
pub(crate) fn put_framed(out: &mut impl Output, kind: u8, len: usize, content: &impl Encode) {
    if len < LONG_RECORD.into() {
        out.put(&[kind, len as u8]);
    } else {
        out.put(&[kind, LONG_RECORD]);
        out.put(&(len as u64).to_le_bytes());
    }
    content.encode(out);
}

macro_rules! plain {
    ($($number:ty)*) => {$(
        impl Encode for $number {
            #[inline(always)]
            fn encode(&self, out: &mut impl Output) {
                out.put(&self.to_le_bytes());
            }
        }
    )*};
}
plain!(u8 i8 u16 i16 f32 f64);

/// Wide integers are a count of bytes, then that many low bytes.
macro_rules! compressed {
    ($($number:ty as $unsigned:ty),*) => {$(
        impl Encode for $number {
            #[inline(always)]
            fn encode(&self, out: &mut impl Output) {
                let bits = *self as $unsigned;
                if bits == <$unsigned>::MAX {
                    return out.put(&[ALL_ONES]);
                }
                let len = (<$unsigned>::BITS - bits.leading_zeros()).div_ceil(8);
                out.put(&[len as u8]);
                out.put_low(bits.into(), len as usize);
            }
        }
    )*};
}
compressed!(u32 as u32, i32 as u32, u64 as u64, i64 as u64);

impl Encode for String {
    fn encode(&self, out: &mut impl Output) {
        // A NUL ends the string, so one inside it becomes a space.
        for (index, piece) in self.split('\0').enumerate() {
            out.put(if index == 0 { b"" } else { b" " });
            out.put(piece.as_bytes());
        }
        out.put(&[0]);
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, out: &mut impl Output) {
        self.0.encode(out);
        self.1.encode(out);
    }
}
