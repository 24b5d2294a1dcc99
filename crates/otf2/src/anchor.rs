//! The anchor file, by which tools open an archive.

use std::io::{self, Write};

use crate::wire::{self, Encode, Fault, Input, Output};
use crate::{ChunkSize, Problem};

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

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let mut input = Input::start(bytes).map_err(|_| Problem::NoAnchor)?;
        if input.take(MAGIC.len()) != Ok(MAGIC) {
            return Err(Problem::NoAnchor);
        }
        match Self::decode(&mut input) {
            Ok(Ok(anchor)) => Ok(anchor),
            Ok(Err(feature)) => Err(Problem::Unsupported(feature)),
            Err(Fault::Short) => Err(Problem::Cut { at: bytes.len() as u64 }),
            Err(Fault::Invalid) => Err(Problem::Damaged {
                at: (bytes.len() - input.bytes.len()) as u64,
                what: "the chunk size is impossible",
            }),
        }
    }

    /// The inner error names a feature that we cannot read.
    fn decode(input: &mut Input) -> Result<Result<Self, &'static str>, Fault> {
        let (anchor_format, trace_format): (u8, u8) = input.get()?;
        if anchor_format < ANCHOR_FORMAT || trace_format < TRACE_FORMAT {
            return Ok(Err("the format of OTF2 1"));
        } else if trace_format > TRACE_FORMAT {
            return Ok(Err("a format newer than that of OTF2 3"));
        }
        let version = [input.byte()?, input.byte()?, input.byte()?];
        let mut chunk_size = || {
            usize::try_from(input.full_u64()?).ok().and_then(ChunkSize::new).ok_or(Fault::Invalid)
        };
        let (event_chunk, definition_chunk) = (chunk_size()?, chunk_size()?);
        if input.byte()? != ONE_FILE_PER_LOCATION {
            return Ok(Err("SIONlib containers, or no files at all"));
        } else if input.byte()? != UNCOMPRESSED {
            return Ok(Err("compression"));
        }
        Ok(Ok(Self {
            version,
            event_chunk,
            definition_chunk,
            locations: input.full_u64()?,
            definitions: input.full_u64()?,
            machine: input.get()?,
            creator: input.get()?,
            description: input.get()?,
            properties: {
                let (count, mut properties) = (u32::from_le_bytes(input.number()?), Vec::new());
                input.get_many(count.into(), &mut properties)?;
                properties
            },
            trace_id: input.full_u64()?,
            snapshots: u32::from_le_bytes(input.number()?),
            thumbnails: u32::from_le_bytes(input.number()?),
        }))
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        let found = self.properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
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
