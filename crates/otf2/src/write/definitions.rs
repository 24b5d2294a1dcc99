//! Streaming definitions to a file.

use std::io::{self, Read, Write};

use super::TooLarge;
use crate::wire::{self, Encode};
use crate::{Anchor, ChunkSize, Definition};

/// Lays records out in chunks.
pub(crate) struct RecordStream<W> {
    out: W,
    /// The room for records in an empty chunk, and in the current one.
    capacity: usize,
    free: usize,
    record: Vec<u8>,
}

impl<W: Write> RecordStream<W> {
    pub fn new(mut out: W, chunk: ChunkSize) -> io::Result<Self> {
        out.write_all(&wire::chunk_header(0, 0))?;
        let capacity = chunk.bytes() - wire::HEADER_LEN - wire::TRAILER.len();
        Ok(Self { out, capacity, free: capacity, record: Vec::new() })
    }

    pub fn write(&mut self, number: u8, content: &impl Encode) -> io::Result<()> {
        let content_len = wire::encoded_len(content);
        let len = wire::framed_len(content_len);
        if len > self.capacity {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, TooLarge));
        }
        if len > self.free {
            let padding = (self.free + wire::TRAILER.len()) as u64;
            io::copy(&mut io::repeat(wire::END_OF_CHUNK).take(padding), &mut self.out)?;
            self.out.write_all(&wire::chunk_header(0, 0))?;
            self.free = self.capacity;
        }
        self.record.clear();
        wire::put_framed(&mut self.record, number, content_len, content);
        self.free -= len;
        self.out.write_all(&self.record)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&wire::TRAILER)?;
        self.out.flush()?;
        Ok(self.out)
    }
}

/// Writes the global definitions, and counts them in the anchor.
///
/// Readers expect a definition before its first use, and the ids of each kind, except those of
/// locations, to count up from 0. Records are written one by one, so `out` should buffer.
pub struct DefinitionWriter<W> {
    stream: RecordStream<W>,
    anchor: Anchor,
}

impl<W: Write> DefinitionWriter<W> {
    pub fn new(out: W, anchor: Anchor) -> io::Result<Self> {
        let stream = RecordStream::new(out, anchor.definition_chunk)?;
        Ok(Self { stream, anchor: Anchor { locations: 0, definitions: 0, ..anchor } })
    }

    pub fn write(&mut self, definition: impl Into<Definition>) -> io::Result<()> {
        let definition = definition.into();
        self.stream.write(definition.number(), &definition)?;
        self.anchor.definitions += 1;
        self.anchor.locations += u64::from(matches!(definition, Definition::Location(_)));
        Ok(())
    }

    /// Ends and flushes the file, and returns the anchor that describes it.
    pub fn finish(self) -> io::Result<Anchor> {
        self.stream.finish()?;
        Ok(self.anchor)
    }
}
