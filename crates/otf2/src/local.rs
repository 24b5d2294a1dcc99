//! A location's own definitions: how its ids and its clock translate to the archive's.

use std::io;

use crate::wire::{Encode, Output};
use crate::write::RecordStream;
use crate::{ChunkSize, MappingType, Timestamp};

const MAPPING_TABLE: u8 = 5;
const CLOCK_OFFSET: u8 = 6;
const DENSE: u8 = 0;
const SPARSE: u8 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LocalDefinitions {
    /// At most one table of each type.
    pub mappings: Vec<(MappingType, IdMap)>,
    /// By strictly rising time. Readers interpolate and extrapolate, and ignore a single offset.
    pub clock_offsets: Vec<ClockOffset>,
}

/// Local ids to global ones. An id that is not listed stays as it is.
#[derive(Clone, Debug, PartialEq)]
pub enum IdMap {
    /// The global ids of the local ids 0, 1, 2 and so on.
    Dense(Vec<u64>),
    /// Pairs of local and global id, sorted.
    Sparse(Vec<(u64, u64)>),
}

/// At the local `time`, the archive's clock is `offset` ticks ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockOffset {
    pub time: u64,
    pub offset: i64,
    pub standard_deviation: f64,
}

impl IdMap {
    /// The smaller form of the map that takes the local ids 0, 1, 2 and so on to `globals`.
    pub fn new(globals: impl IntoIterator<Item = u64>) -> Self {
        let globals: Vec<u64> = globals.into_iter().collect();
        let changed =
            || (0..).zip(globals.iter().copied()).filter(|(local, global)| local != global);
        if changed().count() * 2 < globals.len() {
            Self::Sparse(changed().collect())
        } else {
            Self::Dense(globals)
        }
    }

    fn entries(&self) -> usize {
        match self {
            Self::Dense(globals) => globals.len(),
            Self::Sparse(pairs) => pairs.len(),
        }
    }
}

impl Encode for &(MappingType, IdMap) {
    fn encode(&self, out: &mut impl Output) {
        let (kind, map) = self;
        (*kind, map.entries() as u64).encode(out);
        match map {
            IdMap::Dense(globals) => {
                DENSE.encode(out);
                globals.iter().for_each(|global| global.encode(out));
            }
            IdMap::Sparse(pairs) => {
                SPARSE.encode(out);
                pairs.iter().for_each(|pair| pair.encode(out));
            }
        }
    }
}

impl Encode for ClockOffset {
    fn encode(&self, out: &mut impl Output) {
        (Timestamp(self.time), (self.offset, self.standard_deviation)).encode(out);
    }
}

impl LocalDefinitions {
    /// The content of a location's `.def` file. Each location needs one, even if it says nothing.
    ///
    /// Fails if a table is larger than a chunk, or if the offsets' times do not rise.
    pub fn to_bytes(&self, definition_chunk: ChunkSize) -> io::Result<Vec<u8>> {
        if !self.clock_offsets.is_sorted_by(|earlier, later| earlier.time < later.time) {
            let problem = "the times of clock offsets must rise";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        }
        let mut stream = RecordStream::new(Vec::new(), definition_chunk)?;
        // libotf2 refuses an empty table.
        for mapping in self.mappings.iter().filter(|(_, map)| map.entries() > 0) {
            stream.write(MAPPING_TABLE, &mapping)?;
        }
        for offset in &self.clock_offsets {
            stream.write(CLOCK_OFFSET, offset)?;
        }
        stream.finish()
    }
}
