//! The anchor file, by which tools open an archive.

use std::io::{self, Write};

use crate::ChunkSize;
use crate::wire::{self, Encode, Output};

const MAGIC: &[u8] = b"OTF2\0";
const ANCHOR_FORMAT: u8 = 3;
/// OTF2 2 and 3 share this format of events and definitions.
const TRACE_FORMAT: u8 = 2;
const ONE_FILE_PER_LOCATION: u8 = 1;
const UNCOMPRESSED: u8 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    /// Of the OTF2 library that wrote the archive, or whose records it keeps to.
    pub version: [u8; 3],
    pub event_chunk: ChunkSize,
    pub definition_chunk: ChunkSize,
    pub locations: u64,
    pub definitions: u64,
    pub machine: String,
    pub creator: String,
    pub description: String,
    /// Names look like `OTF2::MPI_COMMUNICATION_COMPLETE`; truth values are `true` and `false`.
    pub properties: Vec<(String, String)>,
    /// Tells this trace from others.
    pub trace_id: u64,
    pub snapshots: u32,
    pub thumbnails: u32,
}

impl Anchor {
    /// The anchor of an empty archive.
    pub fn new(event_chunk: ChunkSize, definition_chunk: ChunkSize) -> Self {
        Self {
            version: [3, 0, 0],
            event_chunk,
            definition_chunk,
            locations: 0,
            definitions: 0,
            machine: String::new(),
            creator: String::new(),
            description: String::new(),
            properties: Vec::new(),
            trace_id: 0,
            snapshots: 0,
            thumbnails: 0,
        }
    }

    pub fn write(&self, mut file: impl Write) -> io::Result<()> {
        let mut out = vec![wire::CHUNK_START, wire::LITTLE_ENDIAN];
        out.put(MAGIC);
        out.put(&[ANCHOR_FORMAT, TRACE_FORMAT]);
        out.put(&self.version);
        out.put(&(self.event_chunk.bytes() as u64).to_le_bytes());
        out.put(&(self.definition_chunk.bytes() as u64).to_le_bytes());
        out.put(&[ONE_FILE_PER_LOCATION, UNCOMPRESSED]);
        out.put(&self.locations.to_le_bytes());
        out.put(&self.definitions.to_le_bytes());
        for text in [&self.machine, &self.creator, &self.description] {
            text.encode(&mut out);
        }
        out.put(&(self.properties.len() as u32).to_le_bytes());
        self.properties.iter().for_each(|property| property.encode(&mut out));
        out.put(&self.trace_id.to_le_bytes());
        out.put(&self.snapshots.to_le_bytes());
        out.put(&self.thumbnails.to_le_bytes());
        out.put(&wire::TRAILER);
        out.put(&[wire::END_OF_CHUNK]);
        file.write_all(&out)
    }
}
