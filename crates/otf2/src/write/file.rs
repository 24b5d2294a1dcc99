//! Event files on disk: writing them, and taking up one that was cut off.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use super::events::Position;
use crate::records::events;
use crate::wire::{self, Fault, Input};
use crate::{ChunkSize, EventWriter, Sink, Written};

/// Writes to a file until the first error.
pub struct FileSink {
    file: File,
    result: io::Result<()>,
}

impl FileSink {
    pub fn new(file: File) -> Self {
        Self { file, result: Ok(()) }
    }

    /// The file, if all writes succeeded.
    pub fn into_file(self) -> io::Result<File> {
        self.result.map(|()| self.file)
    }
}

impl Sink for FileSink {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) {
        if self.result.is_ok() {
            self.result = self.file.write_all_at(bytes, offset);
        }
    }
}

impl EventWriter<FileSink> {
    /// Continues an event file after its last whole event, whether the file was finished or cut
    /// off, and drops what follows that event. The file must be open for reading and writing.
    pub fn resume(file: File, chunk: ChunkSize) -> io::Result<Self> {
        let mut buffer = vec![0; chunk.bytes()].into_boxed_slice();
        let position = find_end(&file, &mut buffer)?;
        let end = position.chunk_offset + position.used as u64;
        file.set_len(end.min(file.metadata()?.len()))?;
        let mut writer = Self::with_buffer(FileSink::new(file), buffer);
        writer.position = position;
        Ok(writer)
    }
}

/// Makes a cut event file valid, keeping all its whole events. See [`EventWriter::resume`].
pub fn repair(file: File, chunk: ChunkSize) -> io::Result<Written> {
    let mut writer = EventWriter::resume(file, chunk)?;
    let written = writer.finish();
    writer.into_sink().into_file()?;
    Ok(written)
}

/// Loads the last chunk that holds an event.
fn find_end(file: &File, buffer: &mut [u8]) -> io::Result<Position> {
    let refuse = |problem| Err(io::Error::new(io::ErrorKind::InvalidData, problem));
    let (len, chunk_len) = (file.metadata()?.len(), buffer.len() as u64);
    for chunk_offset in (0..len.div_ceil(chunk_len)).rev().map(|index| index * chunk_len) {
        let chunk = &mut buffer[..(len - chunk_offset).min(chunk_len) as usize];
        file.read_exact_at(chunk, chunk_offset)?;
        // No event reaches a chunk's last byte.
        let chunk = &chunk[..chunk.len().min(chunk_len as usize - 1)];
        let (mut input, events_before_chunk) = match Input::chunk(chunk) {
            Ok((input, _)) if input.big_endian => return refuse("the event file is big-endian"),
            Ok((input, events)) => (input, events.start),
            Err(Fault::Short) => continue,
            // A file system that crashed may have stored the length but not the data.
            Err(Fault::Invalid) if chunk[0] == 0 => continue,
            Err(Fault::Invalid) => return refuse("not an OTF2 event file of this chunk size"),
        };
        let events = events_before_chunk;
        let mut position =
            Position { events, events_before_chunk, chunk_offset, ..Position::START };
        while let Ok(time) = pass_event(&mut input, position.time) {
            position.time = time;
            position.events = position.events.saturating_add(1);
            position.used = chunk.len() - input.bytes.len();
        }
        if position.events > events_before_chunk {
            return Ok(position);
        }
    }
    Ok(Position::START)
}

/// Passes over one event with its time and attributes, and returns that time.
fn pass_event(input: &mut Input, mut time: u64) -> Result<u64, Fault> {
    loop {
        match input.byte()? {
            wire::TIMESTAMP => time = input.full_u64()?,
            wire::ATTRIBUTE_LIST => _ = input.framed()?,
            ..wire::TIMESTAMP => return Err(Fault::Short),
            number => return events::skip(number, input).map(|()| time),
        }
    }
}
