//! A location's own definitions: how its ids and its clock translate to the archive's.

use std::io;

use crate::wire::{Decode, Encode, Fault, Input, Output};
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    #[inline(always)]
    pub fn global(&self, local: u64) -> u64 {
        match self {
            Self::Dense(globals) => globals.get(local as usize).copied().unwrap_or(local),
            Self::Sparse(pairs) => {
                pairs.binary_search_by_key(&local, |pair| pair.0).map_or(local, |at| pairs[at].1)
            }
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

impl Decode for IdMap {
    fn decode(input: &mut Input) -> Result<Self, Fault> {
        let (mut globals, mut pairs) = (Vec::new(), Vec::<(u64, u64)>::new());
        match input.get()? {
            (entries, DENSE) => {
                input.get_many(entries, &mut globals).map(|()| Self::Dense(globals))
            }
            (entries, SPARSE) => {
                input.get_many(entries, &mut pairs)?;
                pairs.sort_by_key(|pair| pair.0);
                Ok(Self::Sparse(pairs))
            }
            _ => Err(Fault::Invalid),
        }
    }
}

impl Encode for ClockOffset {
    fn encode(&self, out: &mut impl Output) {
        (Timestamp(self.time), (self.offset, self.standard_deviation)).encode(out);
    }
}

impl LocalDefinitions {
    /// Takes in a record. Other kinds than these two have no bearing on events.
    pub(crate) fn add(&mut self, number: u8, mut input: Input) -> Result<(), Fault> {
        match number {
            MAPPING_TABLE => {
                let (kind, map) = input.get()?;
                // As in libotf2, the first table of a type counts.
                if self.mappings.iter().all(|(earlier, _)| *earlier != kind) {
                    self.mappings.push((kind, map));
                }
            }
            CLOCK_OFFSET => {
                let (Timestamp(time), (offset, standard_deviation)) = input.get()?;
                if self.clock_offsets.last().is_some_and(|earlier| earlier.time >= time) {
                    return Err(Fault::Invalid);
                }
                self.clock_offsets.push(ClockOffset { time, offset, standard_deviation });
            }
            _ => {}
        }
        Ok(())
    }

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
