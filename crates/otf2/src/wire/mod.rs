//! The byte encoding: markers, chunk headers, record lengths and fields.

mod input;
mod output;

pub(crate) use input::{Decode, Fault, Input};
pub(crate) use output::{Cursor, Encode, Output, encoded_len, framed_len, put_framed};

/// The rest of the chunk is padding.
pub(crate) const END_OF_CHUNK: u8 = 0;
pub(crate) const END_OF_FILE: u8 = 2;
pub(crate) const CHUNK_START: u8 = 3;
/// In event files: the time of the events that follow.
pub(crate) const TIMESTAMP: u8 = 5;
/// In event files: the attributes of the next event.
pub(crate) const ATTRIBUTE_LIST: u8 = 6;

pub(crate) const LITTLE_ENDIAN: u8 = 0x42;
pub(crate) const BIG_ENDIAN: u8 = 0x23;

/// As a record's length: eight bytes with the real length follow.
pub(crate) const LONG_RECORD: u8 = 0xff;
/// As a compressed integer's length: all bits are set, and no bytes follow.
const ALL_ONES: u8 = 0xff;

pub(crate) const HEADER_LEN: usize = 18;
pub(crate) const TIMESTAMP_LEN: usize = 9;
/// The last bytes of a file. Readers stop at the first.
pub(crate) const TRAILER: [u8; 2] = [END_OF_FILE, 1];

/// The header of a chunk that follows `before` events and ends with event number `last`.
pub(crate) fn chunk_header(before: u64, last: u64) -> [u8; HEADER_LEN] {
    let mut header = [0; HEADER_LEN];
    header[..2].copy_from_slice(&[CHUNK_START, LITTLE_ENDIAN]);
    header[2..10].copy_from_slice(&before.wrapping_add(1).to_le_bytes());
    header[10..].copy_from_slice(&last.to_le_bytes());
    header
}

/// Stores a type that wraps a number as that number.
macro_rules! stored_as_content {
    ($name:ident) => {
        impl $crate::wire::Encode for $name {
            #[inline(always)]
            fn encode(&self, out: &mut impl $crate::wire::Output) {
                $crate::wire::Encode::encode(&self.0, out);
            }
        }

        impl $crate::wire::Decode for $name {
            #[inline(always)]
            fn decode(input: &mut $crate::wire::Input) -> Result<Self, $crate::wire::Fault> {
                input.get().map(Self)
            }
        }
    };
}
pub(crate) use stored_as_content;
